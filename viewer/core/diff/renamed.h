/* Matches the series whose paths differ between the sides of a diff.
 *
 * `changes` holds ProfChange. Both functions move the base side of each such series to the change
 * that has its new side, and remove the changes that are then empty. */
#pragma once

#include "core/diff/change.h"

/* For functions whose names differ only in ways that follow from other code: parameters, the lines
 * of lambdas, or a missing class and namespace. */
void prof_diff_match_renamed(GHashTable *changes);

/* For series that have other parents now; see moved.h. `paths` has a set of written paths for each
 * side. */
void prof_diff_match_moved(GHashTable *changes, GHashTable *const paths[PROF_SIDES]);

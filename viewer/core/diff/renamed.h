/* Matches the series of functions whose names differ between the sides of a diff only in ways that
 * follow from other code: parameters, the lines of lambdas, or a missing class and namespace. */
#pragma once

#include "core/diff/change.h"

/* `changes` holds ProfChange. Moves the base side of each such series to the change that has its
 * new side, and removes the changes that are then empty. */
void prof_diff_match_renamed(GHashTable *changes);

/* Finds the repeated runs in a source. */
#pragma once

#include "core/diff/diff.h"

/* A folder's files are repeats, unless they are the ranks of one job. Each folder in it is one too.
 * Any other source is one run. `notices` may be NULL. */
gboolean prof_diff_add_source(ProfDiff *diff, ProfSide side, const char *source, GPtrArray *notices,
                              GError **error);

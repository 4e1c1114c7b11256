/* The inverted tree, which answers "who calls this?".
 *
 * Its first level has the rows of the tree by name. Under a name come its callers, and under those
 * theirs. A caller's node has the caller's name, but the kind and the figures of the first-level
 * name, for the calls that came that way. A whole inverted tree would be many times larger than the
 * profile, so only the rows that the user has expanded get children. */
#pragma once

#include "snapshot/model/tree.h"

/* `expanded` (nullable) has the rows to expand, without their track: its roots are first-level
 * names. A row whose callers were left out has `is_collapsed` set. `paths` is (nullable). Returns:
 * (transfer full). */
ProfTree *prof_callers_invert(const ProfTree *by_path, const ProfTree *by_name,
                              const ProfTree *expanded, ProfPathTable *paths);

/* Returns (transfer full) a copy of `expanded` (nullable) with one more row of an inverted tree. */
ProfTree *prof_callers_expand(const ProfTree *expanded, const ProfNode *row);

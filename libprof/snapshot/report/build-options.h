/* Finds the build options that kernels' variants have in common, so that a report says them once.
 */
#pragma once

#include "snapshot/report/page.h"

/* Returns (transfer full) (nullable) the options of all the variants below `node`, which is a
 * kernel or a device; NULL if there are none, or fewer than two variants. */
char *prof_options_dup_shared(const ProfNode *node, ProfPage *page);

/* Appends those of `options` that `known` (nullable) lacks, after " options=". */
void prof_options_append_other(char **text, const char *options, const char *known, ProfPage *page);

/* Where the options start in a variant's description. NULL if it has none. */
const char *prof_options_of(const ProfNode *variant);

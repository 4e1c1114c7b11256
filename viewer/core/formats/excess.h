/* Tells whether a saved file is too large to open again, and says so in words. */
#pragma once

#include "core/history/history-slice.h"
#include "snapshot/output/file-limits.h"

/* Every limit on a .prof file of that content, which took `bytes`. */
ProfExcess prof_file_find_excess(const ProfSnapshot *snapshot, const ProfHistorySlice *slice,
                                 uint64_t bytes);

/* Returns (transfer full) a warning about the file with that display name. */
char *prof_excess_dup_warning(ProfExcess excess, const char *name);

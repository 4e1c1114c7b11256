/* Reads a CSV snapshot back, also after a spreadsheet or an editor has saved it. */
#pragma once

#include "core/base/job.h"
#include "snapshot/output/file-limits.h"

/* Returns (transfer full) the snapshot. `text` must have a NUL after its `length` bytes, and `job`
 * is (nullable). Whatever had to be assumed is added to `notices` (element-type utf8). Errors and
 * notices name their line, if they have one. */
ProfSnapshot *prof_csv_import(const char *text, size_t length, GPtrArray *notices, ProfJob *job,
                              GError **error);

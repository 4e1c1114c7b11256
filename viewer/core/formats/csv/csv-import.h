/* Reads a CSV snapshot back, also after a spreadsheet or an editor has saved it. */
#pragma once

#include "core/base/job.h"
#include "snapshot/model/snapshot.h"

#define PROF_MAX_CSV_MIB 256

/* `text` has a NUL after its `length` bytes. `job` may be NULL. An error's message names the cause,
 * and its line if it has one. So do the texts added to `notices`, of what had to be assumed. */
ProfSnapshot *prof_csv_import(const char *text, size_t length, GPtrArray *notices, ProfJob *job,
                              GError **error);

/* Reads the series of a CSV snapshot back, also after a spreadsheet or an editor has saved it. */
#pragma once

#include "core/job.h"
#include "snapshot/snapshot.h"

#define PROF_LARGEST_CSV_MIB 256

/* `job` may be NULL. An error's message names the cause, and its line if it has one. */
ProfSnapshot *prof_csv_import_text(const char *text, size_t length, ProfJob *job, GError **error);
ProfSnapshot *prof_csv_import(const char *path, ProfJob *job, GError **error);

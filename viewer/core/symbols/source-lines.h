/* Finds the file and line of an address in one module. For one thread at a time. */
#pragma once

#include "core/symbols/debug-info.h"

typedef struct ProfSourceLines ProfSourceLines;

/* Takes over `info`. */
ProfSourceLines *prof_source_lines_new(ProfDebugInfo *info);
void prof_source_lines_free(ProfSourceLines *self);

gboolean prof_source_lines_are_stale(const ProfSourceLines *self);

/* Returns "file:line" (nullable). For a function's start, that is the line of its name. */
char *prof_source_lines_dup(ProfSourceLines *self, uint64_t offset);

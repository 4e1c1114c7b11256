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

/* A place in the source. Each text is (nullable). */
typedef struct {
    const char *name, *symbol; /* of its function; they last as long as the ProfSourceLines */
    char *location;            /* "file:line" */
    char *declaration;         /* the same for its function's name */
} ProfSourcePlace;

/* Returns (element-type ProfSourcePlace) the place of the code at `offset`, and then that of each
 * call that it was inlined into. It is empty if the DWARF does not cover the code. */
GArray *prof_source_lines_list_places(ProfSourceLines *self, uint64_t offset);

/* The same, but quick: it leaves a symbol that the DWARF lacks for the caller to find. */
GArray *prof_source_lines_list_inlined(ProfSourceLines *self, uint64_t offset);

/* The program or one of its libraries. Enough is kept about a library to notice when another has
 * been loaded at its address. */
#pragma once

#include "adapters/auto/symbols.h"

typedef struct ProfModule {
    bool is_program;
    const char *path; /* as the loader has it */
    char *start, *end;
    uintptr_t bias;
    ProfElfStart loaded; /* points into the module's first page */
    char build_id_start[PROF_MIN_BUILD_ID];

    /* What module-files.h finds out. */
    bool is_open;
    const char *real_path;
    const char *build_id; /* in hexadecimal (nullable) */
    uint64_t modified_ns; /* of its file, or 0 if that has been replaced */
    ProfElfFile file;     /* the one that has the symbols */
    ProfSymbols symbols;

    struct ProfModule *next;
} ProfModule;

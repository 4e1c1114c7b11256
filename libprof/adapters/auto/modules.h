/* The loaded modules: the program and its libraries. Enough is kept about each library to notice
 * when another has been loaded at its address. */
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

/* Lock-free, and safe in a signal handler. */
bool prof_module_is_loaded(const ProfModule *module);

/* Returns (transfer none) (nullable): NULL if it is unknown. Needs libprof's lock. */
const ProfModule *prof_module_at(void *address);

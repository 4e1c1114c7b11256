/* The loaded modules: the program and its libraries. Enough is kept about each library to notice
 * when another has been loaded at its address. */
#pragma once

#include "adapters/auto/symbols.h"

typedef struct ProfModule {
    bool is_program;
    const char *path;
    char *start, *end;
    uintptr_t bias;
    const Elf64_Phdr *segments;
    size_t segment_count;
    const char *build_id; /* in the module's first page (nullable) */
    char build_id_start[PROF_BUILD_ID_START];

    bool was_read;
    char *file;
    size_t file_size;
    ProfSymbols symbols;
    struct ProfModule *next;
} ProfModule;

/* Lock-free, and safe in a signal handler. */
bool prof_module_is_loaded(const ProfModule *module);

/* These two need libprof's lock. They return (transfer none) (nullable): NULL for what is
 * unknown. */
ProfModule *prof_module_at(void *address);
const char *prof_module_symbol(ProfModule *module, void *address);

/* Describes an address in this process's code, so that a reader can name it. It needs glibc 2.35,
 * for _dl_find_object(), which takes no lock. */
#pragma once

#include "base/elf-file.h"

#include <link.h>

typedef struct {
    const struct link_map *module;
    const char *first_page;
    uintptr_t offset;
} ProfLoadedCode;

/* False if the address is in no module. */
bool prof_loaded_code_find(const void *address, ProfLoadedCode *code);

static inline bool prof_loaded_code_is_program(const ProfLoadedCode *code)
{
    return !*code->module->l_name;
}

ProfElfStart prof_loaded_code_examine(const ProfLoadedCode *code);

/* Writes one line as in code-address.h. False if it does not fit. */
bool prof_loaded_code_format(const ProfLoadedCode *code, char *text, size_t size);

#include "segment/loaded-code.h"

#include "segment/code-address.h"

#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/stat.h>

#define MIN_PAGE_SIZE 4096

#if __GLIBC_PREREQ(2, 35)
bool prof_loaded_code_find(const void *address, ProfLoadedCode *code)
{
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0)
        return false;
    *code = (ProfLoadedCode){found.dlfo_link_map, found.dlfo_map_start,
                             (uintptr_t)address - found.dlfo_link_map->l_addr};
    return true;
}
#endif

ProfElfStart prof_loaded_code_examine(const ProfLoadedCode *code)
{
    /* If the program's mapping has holes, the loader gives only the piece that has the address. */
    const char *page = prof_loaded_code_is_program(code)
                           ? (const char *)(getauxval(AT_PHDR) & -(uintptr_t)MIN_PAGE_SIZE)
                           : code->first_page;
    return prof_elf_examine((ProfElfFile){page, MIN_PAGE_SIZE});
}

bool prof_loaded_code_format(const ProfLoadedCode *code, char *text, size_t size)
{
    const char *name = prof_loaded_code_is_program(code) ? "/proc/self/exe" : code->module->l_name;
    char *real = realpath(name, NULL), build_id[2 * PROF_MAX_BUILD_ID + 1];
    ProfElfStart start = prof_loaded_code_examine(code);
    for (size_t i = 0; i < start.build_id_size; i++)
        snprintf(build_id + 2 * i, 3, "%02x", (unsigned char)start.build_id[i]);
    struct stat status;
    ProfCodeAddress address = {.path = real ? real : name,
                               .path_length = strlen(real ? real : name),
                               .offset = code->offset,
                               .build_id = start.build_id ? build_id : NULL};
    if (!start.build_id && stat(name, &status) == 0)
        address.modified_ns =
            (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
    bool fits = prof_code_address_format(&address, text, size);
    for (char *c = text; fits && (c = strchr(c, '\n'));)
        *c = '?';
    free(real);
    return fits;
}

/* _dl_find_object() is used in place of dl_iterate_phdr(), which takes the loader's lock. */
#include "adapters/auto/modules.h"

#include "adapters/auto/bump-allocator.h"
#include "adapters/auto/module-files.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

#define MIN_PAGE_SIZE 4096

static ProfModule *modules;

bool prof_module_is_loaded(const ProfModule *module)
{
    struct dl_find_object found;
    const char *build_id = module->loaded.build_id;
    return module->is_program ||
           (_dl_find_object(module->start, &found) == 0 && found.dlfo_map_start == module->start &&
            found.dlfo_map_end == module->end &&
            strcmp(found.dlfo_link_map->l_name, module->path) == 0 &&
            (!build_id ||
             memcmp(build_id, module->build_id_start, sizeof module->build_id_start) == 0));
}

static ProfElfStart examine_program(uintptr_t bias)
{
    ProfElfStart start = {.segments = (const Elf64_Phdr *)getauxval(AT_PHDR),
                          .segment_count = getauxval(AT_PHNUM)};
    for (const Elf64_Phdr *each = start.segments; each < start.segments + start.segment_count;
         each++) {
        if (each->p_type == PT_LOAD && each->p_offset == 0 && each->p_flags & PF_R) {
            ProfElfStart found =
                prof_elf_examine((ProfElfFile){(char *)(bias + each->p_vaddr), each->p_filesz});
            return found.segments ? found : start;
        }
    }
    return start;
}

static ProfModule *add_module(const struct dl_find_object *found)
{
    for (ProfModule *old = modules; old; old = old->next)
        if (!prof_module_is_loaded(old))
            prof_module_close_file(old);

    const struct link_map *map = found->dlfo_link_map;
    const char *path = *map->l_name ? prof_bump_copy_text(map->l_name) : "/proc/self/exe";
    ProfModule *module = path ? prof_bump_allocate(sizeof *module) : NULL;
    if (!module)
        return NULL;
    *module = (ProfModule){.is_program = !*map->l_name,
                           .path = path,
                           .start = found->dlfo_map_start,
                           .end = found->dlfo_map_end,
                           .bias = map->l_addr,
                           .next = modules};
    module->loaded = module->is_program
                         ? examine_program(module->bias)
                         : prof_elf_examine((ProfElfFile){module->start, MIN_PAGE_SIZE});
    if (module->loaded.build_id)
        memcpy(module->build_id_start, module->loaded.build_id, sizeof module->build_id_start);
    return modules = module;
}

const ProfModule *prof_module_at(void *address)
{
    struct dl_find_object found;
    if (_dl_find_object(address, &found) != 0)
        return NULL;
    bool is_program = !*found.dlfo_link_map->l_name;
    ProfModule *module = modules;
    while (module &&
           !(is_program ? module->is_program
                        : module->start == found.dlfo_map_start && prof_module_is_loaded(module)))
        module = module->next;
    if (!module)
        module = add_module(&found);
    if (module)
        prof_module_open_file(module);
    return module;
}

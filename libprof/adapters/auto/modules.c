/* _dl_find_object() is used in place of dl_iterate_phdr(), which takes the loader's lock. */
#include "adapters/auto/modules.h"

#include "adapters/auto/bump-allocator.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MIN_PAGE_SIZE 4096

static ProfModule *modules;

bool prof_module_is_loaded(const ProfModule *module)
{
    struct dl_find_object found;
    return module->is_program ||
           (_dl_find_object(module->start, &found) == 0 && found.dlfo_map_start == module->start &&
            found.dlfo_map_end == module->end &&
            strcmp(found.dlfo_link_map->l_name, module->path) == 0 &&
            (!module->build_id ||
             memcmp(module->build_id, module->build_id_start, sizeof module->build_id_start) == 0));
}

static void examine_library(ProfModule *module)
{
    ProfElfStart start = prof_elf_examine(module->start, MIN_PAGE_SIZE);
    module->segments = start.segments;
    module->segment_count = start.segment_count;
    module->build_id = start.build_id;
    if (module->build_id)
        memcpy(module->build_id_start, module->build_id, sizeof module->build_id_start);
}

static void close_file(ProfModule *module)
{
    prof_symbols_clear(&module->symbols);
    if (module->file)
        munmap(module->file, module->file_size);
    module->file = NULL;
    module->was_read = false;
}

static ProfModule *add_module(const struct dl_find_object *found)
{
    for (ProfModule *old = modules; old; old = old->next)
        if (!prof_module_is_loaded(old))
            close_file(old);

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
    if (module->is_program) {
        module->segments = (const Elf64_Phdr *)getauxval(AT_PHDR);
        module->segment_count = getauxval(AT_PHNUM);
    } else {
        examine_library(module);
    }
    return modules = module;
}

ProfModule *prof_module_at(void *address)
{
    struct dl_find_object found;
    if (_dl_find_object(address, &found) != 0)
        return NULL;
    bool is_program = !*found.dlfo_link_map->l_name;
    for (ProfModule *module = modules; module; module = module->next)
        if (is_program ? module->is_program
                       : module->start == found.dlfo_map_start && prof_module_is_loaded(module))
            return module;
    return add_module(&found);
}

/* A rebuild may have replaced the file since it was loaded. */
static bool is_what_was_loaded(const ProfModule *module, const char *file, size_t size)
{
    const Elf64_Ehdr *header = prof_elf_table(file, size, 0, 1, sizeof *header);
    const void *segments = header ? prof_elf_table(file, size, header->e_phoff,
                                                   module->segment_count, sizeof(Elf64_Phdr))
                                  : NULL;
    const void *build_id =
        module->build_id ? prof_elf_table(file, size, (size_t)(module->build_id - module->start),
                                          sizeof module->build_id_start, 1)
                         : module->build_id_start;
    return segments && module->segments && build_id &&
           memcmp(segments, module->segments, module->segment_count * sizeof(Elf64_Phdr)) == 0 &&
           memcmp(build_id, module->build_id_start, sizeof module->build_id_start) == 0;
}

static void read_file(ProfModule *module)
{
    module->was_read = true;
    int fd = open(module->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return;
    struct stat status;
    char *file = fstat(fd, &status) == 0
                     ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0)
                     : MAP_FAILED;
    close(fd);
    if (file == MAP_FAILED)
        return;
    module->file = file;
    module->file_size = (size_t)status.st_size;
    if (is_what_was_loaded(module, file, module->file_size))
        prof_symbols_read(&module->symbols, file, module->file_size);
}

const char *prof_module_symbol(ProfModule *module, void *address)
{
    if (!module->was_read)
        read_file(module);
    return prof_symbols_find(&module->symbols, (uintptr_t)address - module->bias);
}

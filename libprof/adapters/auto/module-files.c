#include "adapters/auto/module-files.h"

#include "adapters/auto/bump-allocator.h"
#include "base/debug-file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPEN_FLAGS (O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)

/* Closes `fd`, which may be -1. The file is empty if it cannot be mapped. */
static ProfElfFile map_and_close(int fd, struct stat *status)
{
    if (fd < 0)
        return (ProfElfFile){0};
    char *bytes = fstat(fd, status) == 0
                      ? mmap(NULL, (size_t)status->st_size, PROT_READ, MAP_PRIVATE, fd, 0)
                      : MAP_FAILED;
    close(fd);
    return bytes == MAP_FAILED ? (ProfElfFile){0} : (ProfElfFile){bytes, (size_t)status->st_size};
}

static void unmap(ProfElfFile *file)
{
    if (file->bytes)
        munmap((void *)file->bytes, file->size);
    *file = (ProfElfFile){0};
}

/* Not by realpath(), which may call malloc(). */
static const char *real_path_of(int fd, const char *fallback)
{
    char link[32], path[PATH_MAX];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t length = readlink(link, path, sizeof path - 1);
    if (length <= 0)
        return fallback;
    path[length] = '\0';
    const ssize_t mark = strlen(" (deleted)");
    if (length > mark && strcmp(path + length - mark, " (deleted)") == 0)
        path[length - mark] = '\0';
    const char *copy = prof_bump_copy_text(path);
    return copy ? copy : fallback;
}

static const char *build_id_as_text(ProfElfStart start)
{
    char *text = start.build_id ? prof_bump_allocate(2 * start.build_id_size + 1) : NULL;
    for (size_t i = 0; text && i < start.build_id_size; i++)
        snprintf(text + 2 * i, 3, "%02x", (unsigned char)start.build_id[i]);
    return text;
}

static bool has_same_build_id(ProfElfStart loaded, ProfElfStart other)
{
    return other.build_id && loaded.build_id_size == other.build_id_size &&
           memcmp(loaded.build_id, other.build_id, other.build_id_size) == 0;
}

/* A rebuild may have replaced the file since it was loaded. */
static bool is_what_was_loaded(ProfElfStart loaded, ProfElfFile file)
{
    ProfElfStart stored = prof_elf_examine(file);
    return stored.segments && loaded.segments && stored.segment_count == loaded.segment_count &&
           memcmp(stored.segments, loaded.segments, loaded.segment_count * sizeof(Elf64_Phdr)) ==
               0 &&
           (!loaded.build_id || has_same_build_id(loaded, stored));
}

typedef struct {
    ProfModule *module;
    uint32_t checksum;
    ProfElfFile found;
} Search;

static bool read_debug_file(const char *path, void *data)
{
    Search *search = data;
    ProfModule *module = search->module;
    struct stat status;
    ProfElfFile file = map_and_close(open(path, OPEN_FLAGS), &status);
    /* The checksum is the last resort, since it takes reading the whole file. */
    bool is_same_build =
        file.bytes && (module->loaded.build_id
                           ? has_same_build_id(module->loaded, prof_elf_examine(file))
                           : prof_debug_file_checksum(file.bytes, file.size) == search->checksum);
    if (!is_same_build || !prof_symbols_read(&module->symbols, file, SHT_SYMTAB))
        unmap(&file);
    search->found = file;
    return file.bytes != NULL;
}

void prof_module_open_file(ProfModule *module)
{
    if (module->is_open)
        return;
    module->is_open = true;
    int fd = open(module->path, OPEN_FLAGS);
    if (!module->real_path) {
        module->real_path = real_path_of(fd, module->path);
        module->build_id = build_id_as_text(module->loaded);
    }
    struct stat status = {0};
    module->file = map_and_close(fd, &status);
    if (is_what_was_loaded(module->loaded, module->file))
        module->modified_ns =
            (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
    else
        unmap(&module->file);
    if (prof_symbols_read(&module->symbols, module->file, SHT_SYMTAB))
        return;

    Search search = {.module = module};
    ProfDebugFileClues clues = {module->real_path, module->build_id,
                                prof_elf_debug_link(module->file, &search.checksum)};
    if (prof_debug_file_search(clues, read_debug_file, &search)) {
        unmap(&module->file);
        module->file = search.found;
    } else {
        prof_symbols_read(&module->symbols, module->file, SHT_DYNSYM);
    }
}

void prof_module_close_file(ProfModule *module)
{
    prof_symbols_clear(&module->symbols);
    unmap(&module->file);
    module->is_open = false;
}

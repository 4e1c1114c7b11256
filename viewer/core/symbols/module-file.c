#include "core/symbols/module-file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <unistd.h>

ProfModuleFile prof_module_file_open(const char *path)
{
    static gsize is_ready;
    if (g_once_init_enter(&is_ready)) {
        elf_version(EV_CURRENT);
        g_once_init_leave(&is_ready, TRUE);
    }
    ProfModuleFile file = {.fd = -1};
    /* The path comes from a segment, and merely opening a device can have effects. */
    if (stat(path, &file.status) == 0 && S_ISREG(file.status.st_mode))
        file.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file.fd >= 0 && fstat(file.fd, &file.status) == 0)
        file.elf = elf_begin(file.fd, ELF_C_READ_MMAP, NULL);
    return file;
}

void prof_module_file_close(ProfModuleFile *file)
{
    elf_end(file->elf);
    if (file->fd >= 0)
        close(file->fd);
    *file = (ProfModuleFile){.fd = -1};
}

static uint64_t modified_ns(const struct stat *status)
{
    return (uint64_t)status->st_mtim.tv_sec * 1000000000 + (uint64_t)status->st_mtim.tv_nsec;
}

uint64_t prof_module_file_modified_ns(const ProfModuleFile *file)
{
    return modified_ns(&file->status);
}

char *prof_module_file_dup_id(const ProfModuleFile *file)
{
    const void *bytes = NULL;
    ssize_t size = dwelf_elf_gnu_build_id(file->elf, &bytes);
    GString *id = g_string_new(NULL);
    for (ssize_t i = 0; i < size; i++)
        g_string_append_printf(id, "%02x", ((const guint8 *)bytes)[i]);
    return g_string_free(id, FALSE);
}

gboolean prof_module_file_has_id(const ProfModuleFile *file, const char *build_id)
{
    g_autofree char *own = prof_module_file_dup_id(file);
    return g_str_equal(own, build_id);
}

gboolean prof_module_file_is_build_of(const ProfModuleFile *file, const ProfCodeAddress *address)
{
    return file->elf && (address->build_id ? prof_module_file_has_id(file, address->build_id)
                                           : modified_ns(&file->status) == address->modified_ns);
}

gboolean prof_module_file_has_changed(const ProfModuleFile *file)
{
    struct stat now;
    return fstat(file->fd, &now) != 0 || now.st_size != file->status.st_size ||
           modified_ns(&now) != modified_ns(&file->status);
}

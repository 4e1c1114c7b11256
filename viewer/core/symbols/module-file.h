/* The ELF file of a program or library, or its debug file. */
#pragma once

#include "segment/code-address.h"

#include <glib.h>
#include <libelf.h>
#include <sys/stat.h>

typedef struct {
    int fd;
    struct stat status;
    Elf *elf; /* NULL if it could not be opened */
} ProfModuleFile;

ProfModuleFile prof_module_file_open(const char *path);
void prof_module_file_close(ProfModuleFile *file);

uint64_t prof_module_file_modified_ns(const ProfModuleFile *file);

/* Its build id in hexadecimal, which is empty if it has none. */
char *prof_module_file_dup_id(const ProfModuleFile *file);
gboolean prof_module_file_has_id(const ProfModuleFile *file, const char *build_id);

/* Whether it is open, and the build that `address` holds for. */
gboolean prof_module_file_is_build_of(const ProfModuleFile *file, const ProfCodeAddress *address);

/* Whether it has been overwritten since it was opened. */
gboolean prof_module_file_has_changed(const ProfModuleFile *file);

/* Bounds-checked access to the parts of an ELF file. Its bytes are not trusted. */
#pragma once

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *bytes; /* (nullable) if `size` is 0 */
    size_t size;
} ProfElfFile;

/* A table inside the file, or NULL if it is misaligned or does not fit. */
const void *prof_elf_table(ProfElfFile file, uint64_t offset, uint64_t count, size_t entry_size);

#define PROF_MIN_BUILD_ID 8
#define PROF_MAX_BUILD_ID 64

typedef struct {
    const Elf64_Phdr *segments; /* (nullable) */
    size_t segment_count;
    const char *build_id; /* (nullable); one of a size outside the limits above counts as none */
    size_t build_id_size;
} ProfElfStart;

/* What can be told from a file's first bytes, which the loader maps too. */
ProfElfStart prof_elf_examine(ProfElfFile file);

/* These return (transfer none) (nullable). A section of texts is one that ends in a NUL. */
const Elf64_Shdr *prof_elf_section_of_type(ProfElfFile file, uint32_t type);
const char *prof_elf_texts(ProfElfFile file, uint32_t section, size_t *size);

/* The name of the separate debug file in .gnu_debuglink (transfer none) (nullable). */
const char *prof_elf_debug_link(ProfElfFile file, uint32_t *checksum);

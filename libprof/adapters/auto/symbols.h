/* The function symbols of an ELF file, by address. dladdr() would not do: it knows only those that
 * are exported. */
#pragma once

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const Elf64_Sym *symbols;
    const char *names;
    size_t names_size;
    uint32_t *index; /* a hash table by address, of indices into `symbols` */
    size_t index_size;
} ProfSymbols;

/* `file` (transfer none) must outlast `symbols`, and its bytes are not trusted. On failure no
 * address has a name. */
bool prof_symbols_read(ProfSymbols *symbols, const char *file, size_t size);
void prof_symbols_clear(ProfSymbols *symbols);

/* `address` is as in the file, without the load bias. Returns (transfer none) (nullable): NULL if
 * no function starts there. */
const char *prof_symbols_find(const ProfSymbols *symbols, uint64_t address);

#define PROF_BUILD_ID_START 8

typedef struct {
    const Elf64_Phdr *segments; /* (nullable) */
    size_t segment_count;
    const char *build_id; /* at least PROF_BUILD_ID_START bytes, or NULL */
} ProfElfStart;

/* What can be told from a file's first bytes, which the loader maps too. */
ProfElfStart prof_elf_examine(const char *bytes, size_t size);

/* A table inside the file, or NULL if it is misaligned or does not fit. */
const void *prof_elf_table(const char *file, size_t size, uint64_t offset, uint64_t count,
                           size_t entry_size);

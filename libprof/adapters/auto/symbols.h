/* The function symbols of an ELF file, by address and by name. dladdr() would not do: it knows only
 * those that are exported. A symbol is given by its number in the table; 0 is none. */
#pragma once

#include "base/elf-file.h"

typedef struct {
    uint32_t source;     /* the symbol that names its source file, or 0 if that is unknown */
    uint32_t next_alike; /* see prof_symbols_first_alike() */
} ProfSymbolLinks;

typedef struct {
    const Elf64_Sym *symbols;
    uint32_t count;
    const char *names;
    size_t names_size;
    ProfSymbolLinks *links; /* one for each symbol. The two hash tables are in the same mapping */
    uint32_t *by_address, *by_name;
} ProfSymbols;

/* Reads the table of that type: SHT_SYMTAB, or SHT_DYNSYM, which a stripped file still has. `file`
 * must outlast `symbols`. On failure no address has a name. */
bool prof_symbols_read(ProfSymbols *symbols, ProfElfFile file, uint32_t type);
void prof_symbols_clear(ProfSymbols *symbols);

/* The function that starts at `address`, which is as in the file, without the load bias. */
uint32_t prof_symbols_find(const ProfSymbols *symbols, uint64_t address);

/* Starts a list of functions with all those whose symbols may demangle to the same name as this
 * one's, and a few others. */
uint32_t prof_symbols_first_alike(const ProfSymbols *symbols, uint32_t number);

/* Both return (transfer none). The second is the source file without its folder, or "". */
const char *prof_symbols_name(const ProfSymbols *symbols, uint32_t number);
const char *prof_symbols_source(const ProfSymbols *symbols, uint32_t number);

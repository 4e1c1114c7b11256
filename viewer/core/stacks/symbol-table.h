/* A module's functions by address, from its symbol tables and those of its debug file. */
#pragma once

#include <glib.h>
#include <libelf.h>
#include <stdint.h>

typedef struct ProfSymbolTable ProfSymbolTable;

/* `debug_file` is (nullable). Both must outlive the table. */
ProfSymbolTable *prof_symbol_table_new(Elf *file, Elf *debug_file);
void prof_symbol_table_free(ProfSymbolTable *table);

/* The symbol (nullable) of the function at `offset`. Of several, the one that callers know it by.
 */
const char *prof_symbol_table_find(const ProfSymbolTable *table, uint64_t offset);

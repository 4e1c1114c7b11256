/* The functions in an ELF file's symbol tables, and the names that their programmers know. */
#pragma once

#include <glib.h>
#include <libelf.h>
#include <stdint.h>

/* The symbol of the function that has the code at `offset` (transfer none) (nullable). */
const char *prof_symbols_find_around(Elf *elf, uint64_t offset);

gboolean prof_symbols_define(Elf *elf, const char *function);

/* Returns a C++ function's name with its scopes, but no parameters or return type. NULL for any
 * other symbol, and for one that cannot be demangled. */
char *prof_symbol_dup_demangled(const char *symbol);

/* The same with its parameters. */
char *prof_symbol_dup_signature(const char *symbol);

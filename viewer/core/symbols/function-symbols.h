/* The functions in an ELF file's symbol tables, and the names that their programmers know. */
#pragma once

#include <gelf.h>
#include <glib.h>
#include <stdint.h>

/* Starts as zeroes, but for `elf` (nullable). */
typedef struct {
    Elf *elf;
    GElf_Sym symbol; /* the current one */

    Elf_Scn *section;
    Elf_Data *table;
    size_t names; /* the index of their section */
    int next;
} ProfFunctionSymbols;

/* Moves to the next function that the file defines, and returns its name (transfer none). NULL at
 * the end. */
const char *prof_function_symbols_next(ProfFunctionSymbols *self);

/* The symbol of the function that has the code at `offset` (transfer none) (nullable). */
const char *prof_symbols_find_around(Elf *elf, uint64_t offset);

gboolean prof_symbols_define(Elf *elf, const char *function);

/* Returns a C++ or Fortran function's name with its scopes, but no parameters or return type. NULL
 * for any other symbol, and for one that cannot be demangled. */
char *prof_symbol_dup_demangled(const char *symbol);

/* The same with its parameters, for C++ alone. */
char *prof_symbol_dup_signature(const char *symbol);

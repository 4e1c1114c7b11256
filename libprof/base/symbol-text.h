/* What a symbol's text shows without being demangled. Its *stem* is what stands for the function's
 * name: compilers add suffixes such as .lto_priv.0, and linkers add @GLIBC_2.34. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PROF_MAX_FUNCTION_NAME 65536 /* with its NUL */

bool prof_symbol_is_cxx(const char *symbol);
size_t prof_symbol_stem_length(const char *symbol);

/* Whether the compiler made it out of another function, as it does f.constprop.0 and f.cold. */
bool prof_symbol_is_clone(const char *symbol);

/* Whether they are forms of one constructor or destructor. */
bool prof_symbols_are_variants(const char *a, const char *b);

/* The length of the "$_12" or "._anon_12" at the start of `text`, or 0. That is how clang and gcc
 * name a type that has no name, counting through a whole source file. */
size_t prof_unnamed_type_length(const char *text);
bool prof_symbol_has_unnamed_type(const char *symbol);

/* A hash of the stem without the numbers of unnamed types. */
uint64_t prof_symbol_stable_hash(const char *symbol);

/* A looser one, which is the same for symbols that may demangle to one name. */
uint64_t prof_symbol_loose_hash(const char *symbol);

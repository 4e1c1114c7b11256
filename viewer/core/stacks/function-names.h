/* The functions of one module that samples have met, each with the names that it may be shown by.
 */
#pragma once

#include <glib.h>

/* Its texts are valid UTF-8, and no longer than a name may be. */
typedef struct {
    const char *name;
    const char *long_name; /* tells it from other functions of that name */
    const char *location;  /* (nullable) "file:line" */
} ProfFunction;

/* From DWARF and the symbol table. Each is (nullable). */
typedef struct {
    const char *name, *symbol, *declaration;
} ProfFunctionClues;

typedef struct ProfFunctionNames ProfFunctionNames;

ProfFunctionNames *prof_function_names_new(void);
void prof_function_names_free(ProfFunctionNames *names);

/* A function's inlined copies and its parts, such as f.cold, all give one result, which lasts as
 * long as `names`. NULL with neither name nor symbol. */
const ProfFunction *prof_function_names_obtain(ProfFunctionNames *names, ProfFunctionClues clues,
                                               const char *module);

/* Returns a copy of any other text, on the same terms. */
const char *prof_function_names_keep(ProfFunctionNames *names, const char *text, size_t length);

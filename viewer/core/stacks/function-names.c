#include "core/stacks/function-names.h"

#include "base/hash.h"
#include "base/long-names.h"
#include "core/symbols/function-symbols.h"
#include "segment/layout.h"

struct ProfFunctionNames {
    GStringChunk *texts;
    GHashTable *functions; /* by long name */
};

ProfFunctionNames *prof_function_names_new(void)
{
    ProfFunctionNames *self = g_new(ProfFunctionNames, 1);
    *self = (ProfFunctionNames){g_string_chunk_new(4096),
                                g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return self;
}

void prof_function_names_free(ProfFunctionNames *self)
{
    g_hash_table_unref(self->functions);
    g_string_chunk_free(self->texts);
    g_free(self);
}

/* A hash keeps shortened texts apart. */
const char *prof_function_names_keep(ProfFunctionNames *self, const char *text, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    if (strlen(valid) > PROF_MAX_NAME)
        prof_name_shorten(valid, PROF_MAX_NAME, valid, prof_hash_text(valid));
    return g_string_chunk_insert_const(self->texts, valid);
}

static const char *keep(ProfFunctionNames *self, const char *text)
{
    return text ? prof_function_names_keep(self, text, strlen(text)) : NULL;
}

/* Without what compilers and linkers add, such as ".isra.0" or "@GLIBC_2.34". Go's symbols have
 * dots of their own. */
static char *dup_stem(const char *symbol)
{
    static GRegex *ending;
    if (g_once_init_enter(&ending))
        g_once_init_leave(
            &ending, g_regex_new("(\\.(cold|part|isra|constprop|lto_priv|llvm|localalias)\\b|@).*",
                                 G_REGEX_RAW, 0, NULL));
    return g_regex_replace_literal(ending, symbol, -1, 0, "", 0, NULL);
}

const ProfFunction *prof_function_names_obtain(ProfFunctionNames *self, ProfFunctionClues clues,
                                               const char *module)
{
    if (!clues.name && !clues.symbol)
        return NULL;
    g_autofree char *stem = clues.symbol ? dup_stem(clues.symbol) : g_strdup(clues.name);
    g_autofree char *name = prof_symbol_dup_demangled(stem);
    g_autofree char *signature = prof_symbol_dup_signature(stem);
    if (!name)
        name = g_strdup(stem);

    /* In C++ only what is private to a file can have a namesake with the same parameters. */
    gboolean is_unique = signature && !g_str_has_prefix(stem, "_ZL") && !strstr(stem, "_GLOBAL__N");
    g_autofree char *long_name =
        is_unique ? g_strdup(signature)
                  : g_strconcat(signature ? signature : name, "@",
                                clues.declaration ? basename(clues.declaration) : module, NULL);
    const char *key = keep(self, long_name);
    ProfFunction *function = g_hash_table_lookup(self->functions, key);
    if (function)
        return function;
    /* That is all that gcc says of an inlined lambda. */
    gboolean says_too_little = g_str_equal(name, "operator()");
    function = g_new(ProfFunction, 1);
    *function = (ProfFunction){says_too_little ? key : keep(self, name), key,
                               keep(self, clues.declaration)};
    g_hash_table_insert(self->functions, (gpointer)key, function);
    return function;
}

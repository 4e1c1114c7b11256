#include "core/view/variant-text.h"

char *prof_variant_dup_field(const char *text, const char *field)
{
    size_t length = strlen(field);
    for (const char *word = text; word && *word; word += strspn(word, " ")) {
        gboolean is_last = g_str_has_prefix(word, "options=");
        const char *end = is_last ? word + strlen(word) : word + strcspn(word, " ");
        if (strncmp(word, field, length) == 0 && word[length] == '=')
            return g_strndup(word + length + 1, (size_t)(end - word) - length - 1);
        word = end;
    }
    return NULL;
}

char *prof_variant_dup_function(const char *name)
{
    return g_strndup(name, strcspn(name, " "));
}

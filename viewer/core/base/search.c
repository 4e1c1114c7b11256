#include "core/base/search.h"

char *prof_search_key_for(const char *text)
{
    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);
    g_autofree char *key = g_utf8_casefold(text, -1);
    return g_utf8_normalize(key, -1, G_NORMALIZE_ALL_COMPOSE);
}

gboolean prof_search_set(ProfSearch *search, const char *text)
{
    g_autofree char *key = g_strstrip(prof_search_key_for(text ? text : ""));
    if (g_str_equal(key, search->key ? search->key : ""))
        return FALSE;
    g_free(search->key);
    search->key = *key ? g_steal_pointer(&key) : NULL;
    search->stamp++;
    return TRUE;
}

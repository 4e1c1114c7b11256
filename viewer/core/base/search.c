#include "core/base/search.h"

char *prof_search_fold(const char *text)
{
    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);
    g_autofree char *folded = g_utf8_casefold(text, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_ALL_COMPOSE);
}

gboolean prof_search_set(ProfSearch *search, const char *text)
{
    g_autofree char *folded = g_strstrip(prof_search_fold(text ? text : ""));
    if (g_str_equal(folded, search->folded ? search->folded : ""))
        return FALSE;
    g_free(search->folded);
    search->folded = *folded ? g_steal_pointer(&folded) : NULL;
    search->stamp++;
    return TRUE;
}

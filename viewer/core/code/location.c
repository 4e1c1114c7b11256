#include "core/code/location.h"

#include <string.h>

char *prof_location_parse(const char *location, guint *line)
{
    const char *colon = location ? strrchr(location, ':') : NULL;
    guint64 number;
    if (!colon || colon == location ||
        !g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXINT, &number, NULL))
        return NULL;
    *line = (guint)number;
    return g_strndup(location, (gsize)(colon - location));
}

char *prof_path_dup_ending(const char *path)
{
    g_autofree char *rooted = g_canonicalize_filename(path, "/");
    return g_strdup(g_path_skip_root(rooted));
}

gboolean prof_path_has_ending(const char *path, const char *ending)
{
    if (!g_str_has_suffix(path, ending))
        return FALSE;
    size_t start = strlen(path) - strlen(ending);
    return start == 0 || path[start - 1] == '/';
}

#include "core/code/code-finder.h"

#include "core/code/location.h"

#include <string.h>

static char *dup_if_present(const char *name, const char *folder)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

char *prof_code_find(const char *name, const char *const *bases, const char *chosen,
                     gboolean *is_guess)
{
    gboolean is_absolute = g_path_is_absolute(name);
    g_autofree char *ending = prof_path_dup_ending(name);
    char *path = is_absolute ? dup_if_present(name, "/") : NULL;
    for (size_t i = 0; !path && !is_absolute && bases[i]; i++)
        path = dup_if_present(name, bases[i]);
    /* A name such as "../src/a.c" starts in the build folder, but programs are run from its parent.
     */
    for (size_t i = 0; !path && !is_absolute && bases[i]; i++)
        path = dup_if_present(ending, bases[i]);
    for (const char *rest = ending; !path && chosen && g_path_is_absolute(chosen) && rest;) {
        path = dup_if_present(rest, chosen);
        rest = strchr(rest, '/') ? strchr(rest, '/') + 1 : NULL;
    }
    *is_guess = path && !prof_path_has_ending(path, ending);
    return path;
}

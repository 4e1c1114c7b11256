#include "core/base/own-files.h"

#include <glib.h>
#include <glib/gstdio.h>

char *prof_own_file_find(const char *name, const char *installed, const char *built)
{
    const char *const places[][2] = {{".", installed}, {"..", built}, {"../..", built}};
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "/");
    GStatBuf folder_status, file_status;
    for (size_t i = 0; i < G_N_ELEMENTS(places) && g_stat(folder, &folder_status) == 0; i++) {
        g_autofree char *start = g_canonicalize_filename(places[i][0], folder);
        g_autofree char *file = g_build_filename(places[i][1], name, NULL);
        g_autofree char *path = g_canonicalize_filename(file, start);
        /* Above a moved program there may be a folder that anyone can write to. */
        if (g_stat(path, &file_status) == 0 &&
            (i == 0 || file_status.st_uid == folder_status.st_uid))
            return g_steal_pointer(&path);
    }
    return NULL;
}

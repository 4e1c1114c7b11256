#include "core/launch.h"

#include "segment/folder.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

char *prof_launch_make_folder(GError **error)
{
    ProfFolders folders;
    prof_folders_find(&folders);
    int reason = 0;
    for (size_t i = 0; i < folders.count; i++) {
        g_autofree char *parent = g_canonicalize_filename(folders.paths[i], NULL);
        g_autofree char *folder = g_build_filename(parent, "run-XXXXXX", NULL);
        if ((g_mkdir(parent, 0700) == 0 || errno == EEXIST) && g_mkdtemp(folder))
            return g_steal_pointer(&folder);
        reason = errno;
    }
    g_set_error(error, G_IO_ERROR, g_io_error_from_errno(reason),
                _("Cannot make a folder for the recording in %s: %s"),
                folders.paths[folders.count - 1], g_strerror(reason));
    return NULL;
}

void prof_launch_remove_folder(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_unlink(path);
    }
    g_rmdir(folder);
}

GStrv prof_launch_dup_environment(const char *folder)
{
    GStrv environment = g_environ_setenv(g_get_environ(), "PROF_DIR", folder, TRUE);
    return g_environ_setenv(environment, "PROF_KEEP", "1", TRUE);
}

#include "core/discovery/launches.h"

#include "segment/folder.h"
#include "segment/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

/* A launched command may launch others. */
#define MAX_NESTING 8

/* Anyone can make a folder with the default name in /dev/shm, and fill it with forged segments. */
static gboolean is_trusted(const char *folder)
{
    GStatBuf link;
    return g_strcmp0(folder, g_getenv("PROF_DIR")) == 0 ||
           (g_lstat(folder, &link) == 0 && link.st_uid == geteuid());
}

static void add_launches(GPtrArray *folders, const char *parent, guint depth)
{
    g_autoptr(GDir) dir = depth < MAX_NESTING ? g_dir_open(parent, 0, NULL) : NULL;
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (!g_str_has_prefix(name, PROF_LAUNCH_PREFIX))
            continue;
        g_autofree char *path = g_build_filename(parent, name, NULL);
        GStatBuf link;
        if (g_lstat(path, &link) == 0 && S_ISDIR(link.st_mode)) {
            add_launches(folders, path, depth + 1);
            g_ptr_array_add(folders, g_steal_pointer(&path));
        }
    }
}

static GPtrArray *list_folders(gboolean includes_usual)
{
    ProfFolders usual;
    prof_folders_find(&usual);
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < usual.count; i++) {
        if (!is_trusted(usual.paths[i]))
            continue;
        if (includes_usual)
            g_ptr_array_add(folders, g_strdup(usual.paths[i]));
        add_launches(folders, usual.paths[i], 0);
    }
    return folders;
}

GPtrArray *prof_launches_list_all_folders(void)
{
    return list_folders(TRUE);
}

static gboolean has_file_ending_in(const char *folder, const char *suffix)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (g_str_has_suffix(name, suffix))
            return TRUE;
    return FALSE;
}

static gboolean has_launcher(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return FALSE;
    gboolean is_locked = flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(fd);
    return is_locked;
}

GPtrArray *prof_launches_list_left_folders(void)
{
    GPtrArray *folders = list_folders(FALSE);
    for (guint i = folders->len; i-- > 0;) {
        const char *folder = folders->pdata[i];
        /* Contents first: a folder that has only just been made is empty, and not yet locked. */
        if (!(has_file_ending_in(folder, PROF_SEG_SUFFIX) || has_file_ending_in(folder, ".prof")) ||
            has_launcher(folder))
            g_ptr_array_remove_index(folders, i);
    }
    return folders;
}

gboolean prof_launches_is_incomplete(const char *folder)
{
    return has_file_ending_in(folder, PROF_UNRECORDED_SUFFIX);
}

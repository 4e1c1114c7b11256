#include "core/launch/launch-folder.h"

#include "core/discovery/launches.h"
#include "segment/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <sys/statvfs.h>

typedef struct {
    char *name;
    char *text; /* a file's contents, or a link's target */
    gboolean is_link;
} Item;

static void item_free(gpointer data)
{
    Item *item = data;
    g_free(item->name);
    g_free(item->text);
    g_free(item);
}

static char *make_folder(GError **error)
{
    ProfFolders folders;
    prof_folders_find(&folders);
    int reason = 0;
    for (size_t i = 0; i < folders.count; i++) {
        g_autofree char *parent = g_canonicalize_filename(folders.paths[i], NULL);
        g_autofree char *folder = g_build_filename(parent, PROF_LAUNCH_PREFIX "XXXXXX", NULL);
        if ((g_mkdir(parent, 0700) == 0 || errno == EEXIST) && g_mkdtemp(folder))
            return g_steal_pointer(&folder);
        reason = errno;
    }
    g_set_error(error, G_IO_ERROR, g_io_error_from_errno(reason),
                _("Cannot make a folder for the recording in %s: %s"),
                folders.paths[folders.count - 1], g_strerror(reason));
    return NULL;
}

static void open_and_lock(ProfLaunchFolder *self)
{
    if (self->fd >= 0)
        close(self->fd);
    self->fd = open(self->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(self->fd, LOCK_EX | LOCK_NB);
}

ProfLaunchFolder *prof_launch_folder_new(GError **error)
{
    char *path = make_folder(error);
    if (!path)
        return NULL;
    ProfLaunchFolder *self = g_new(ProfLaunchFolder, 1);
    *self = (ProfLaunchFolder){g_strdup(path), path, -1, g_ptr_array_new_with_free_func(item_free)};
    open_and_lock(self);
    return self;
}

void prof_launch_folder_free(ProfLaunchFolder *self)
{
    if (self->fd >= 0)
        close(self->fd);
    g_ptr_array_unref(self->contents);
    g_free(self->first_path);
    g_free(self->path);
    g_free(self);
}

void prof_launch_folder_remember_contents(ProfLaunchFolder *self)
{
    g_autoptr(GDir) dir = g_dir_open(self->path, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(self->path, name, NULL);
        Item item = {.text = g_file_read_link(path, NULL)};
        item.is_link = item.text != NULL;
        if (item.is_link || g_file_get_contents(path, &item.text, NULL, NULL)) {
            item.name = g_strdup(name);
            g_ptr_array_add(self->contents, g_memdup2(&item, sizeof item));
        }
    }
}

static void restore_contents(ProfLaunchFolder *self)
{
    for (guint i = 0; i < self->contents->len; i++) {
        const Item *item = self->contents->pdata[i];
        g_autofree char *path = g_build_filename(self->path, item->name, NULL);
        GStatBuf status;
        if (g_lstat(path, &status) == 0)
            continue;
        if (!item->is_link)
            g_file_set_contents_full(path, item->text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
        else if (symlink(item->text, path) != 0)
            return;
    }
}

static gboolean is_in_place(const ProfLaunchFolder *self)
{
    GStatBuf found, opened;
    return g_lstat(self->path, &found) == 0 && fstat(self->fd, &opened) == 0 &&
           found.st_dev == opened.st_dev && found.st_ino == opened.st_ino;
}

/* The command may have made it already, but so may another user, in /dev/shm. */
static gboolean make_own_folder(const char *path)
{
    GStatBuf status;
    g_mkdir(path, 0700);
    return g_lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

static gboolean make_again(ProfLaunchFolder *self)
{
    g_autofree char *parent = g_path_get_dirname(self->path);
    g_mkdir(parent, 0700);
    if (make_own_folder(self->path))
        return TRUE;
    /* $XDG_RUNTIME_DIR goes at logout too, and only root can make that. */
    char *elsewhere = make_folder(NULL);
    if (elsewhere) {
        g_free(self->path);
        self->path = elsewhere;
    }
    return elsewhere != NULL;
}

void prof_launch_folder_restore(ProfLaunchFolder *self)
{
    if (!is_in_place(self) && make_again(self))
        open_and_lock(self);
    restore_contents(self);
}

uint64_t prof_launch_folder_measure_room(const ProfLaunchFolder *self, uint64_t *total)
{
    struct statvfs status = {0};
    /* A tmpfs with no limit says that it has no blocks. */
    gboolean is_limited = statvfs(self->path, &status) == 0 && status.f_blocks > 0;
    if (total)
        *total = is_limited ? status.f_blocks * status.f_frsize : UINT64_MAX;
    return is_limited ? status.f_bavail * status.f_frsize : UINT64_MAX;
}

static void remove_file_in(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_unlink(path);
}

void prof_launch_folder_remove_file(const ProfLaunchFolder *self, const char *name)
{
    remove_file_in(self->path, name);
    if (!g_str_equal(self->path, self->first_path))
        remove_file_in(self->first_path, name);
}

static void remove_folder(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        remove_file_in(folder, name);
    g_rmdir(folder);
}

void prof_launch_folder_remove(const ProfLaunchFolder *self)
{
    remove_folder(self->path);
    remove_folder(self->first_path);
}

#include "core/live/shared-file.h"

#include "core/base/descriptors.h"
#include "segment/liveness.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    UNTOLD,
    RUNNING,
    ENDED,
};

struct ProfSharedFile {
    ProfViewFile for_views; /* first, so that its address can be cast */
    char *path;
    int pid;
    dev_t device;
    ino_t inode;
    int state;    /* atomic */
    GMutex mutex; /* for `fd` */
    int fd;
};

static gboolean is_same_file(const ProfSharedFile *self, const struct stat *status)
{
    return status->st_dev == self->device && status->st_ino == self->inode;
}

static int open_by_path(const ProfSharedFile *self, int flags)
{
    struct stat status;
    int fd = open(self->path, flags | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 || (fstat(fd, &status) == 0 && is_same_file(self, &status)))
        return fd;
    close(fd);
    errno = ENOENT;
    return -1;
}

int prof_shared_file_open(ProfSharedFile *self, int flags)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    gboolean is_enough =
        self->fd >= 0 && (flags == O_RDONLY || (fcntl(self->fd, F_GETFL) & O_ACCMODE) == flags);
    return is_enough ? fcntl(self->fd, F_DUPFD_CLOEXEC, 0) : open_by_path(self, flags);
}

const char *prof_shared_file_get_path(ProfSharedFile *self)
{
    return self->path;
}

gboolean prof_shared_file_is_at_its_path(ProfSharedFile *self)
{
    struct stat status;
    return lstat(self->path, &status) == 0 && is_same_file(self, &status);
}

int64_t prof_shared_file_measure(ProfSharedFile *self)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    struct stat status;
    int result = self->fd >= 0 ? fstat(self->fd, &status) : stat(self->path, &status);
    return result == 0 && is_same_file(self, &status) ? status.st_size : -1;
}

gboolean prof_shared_file_has_writer(ProfSharedFile *self)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    if (self->fd >= 0)
        return prof_segment_is_alive(self->fd);
    int fd = open_by_path(self, O_RDONLY);
    /* With no way to tell, it is not taken for dead: nothing would undo that. */
    if (fd < 0)
        return self->pid <= 0 || kill(self->pid, 0) == 0 || errno == EPERM;
    gboolean is_alive = prof_segment_is_alive(fd);
    close(fd);
    return is_alive;
}

void prof_shared_file_set_running(ProfSharedFile *self, gboolean is_running)
{
    g_atomic_int_set(&self->state, is_running ? RUNNING : ENDED);
}

int prof_shared_file_get_descriptor(ProfSharedFile *self)
{
    return self->fd;
}

void prof_shared_file_close_descriptor(ProfSharedFile *self)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->mutex);
    if (self->fd >= 0)
        close(self->fd);
    self->fd = -1;
}

static int64_t measure(ProfViewFile *file)
{
    return prof_shared_file_measure((ProfSharedFile *)file);
}

static bool is_alive(ProfViewFile *file)
{
    ProfSharedFile *self = (ProfSharedFile *)file;
    if (g_atomic_int_get(&self->state) == UNTOLD && !prof_shared_file_has_writer(self))
        prof_shared_file_set_running(self, FALSE);
    return g_atomic_int_get(&self->state) != ENDED;
}

static void release(ProfViewFile *file)
{
    prof_shared_file_unref((ProfSharedFile *)file);
}

ProfSharedFile *prof_shared_file_new(int fd, const char *path, int pid)
{
    struct stat status = {0};
    fstat(fd, &status);
    ProfSharedFile *self = g_atomic_rc_box_new(ProfSharedFile);
    *self = (ProfSharedFile){.for_views = {measure, is_alive, release},
                             .path = g_strdup(path),
                             .pid = pid,
                             .device = status.st_dev,
                             .inode = status.st_ino,
                             .fd = fd};
    g_mutex_init(&self->mutex);
    return self;
}

static void shared_file_clear(gpointer data)
{
    ProfSharedFile *self = data;
    if (self->fd >= 0)
        close(self->fd);
    g_mutex_clear(&self->mutex);
    g_free(self->path);
}

void prof_shared_file_unref(ProfSharedFile *self)
{
    g_atomic_rc_box_release_full(self, shared_file_clear);
}

gboolean prof_shared_file_map(ProfSharedFile *self, ProfSegmentView *view, GError **error)
{
    if (!prof_segment_open_descriptor(view, prof_shared_file_open(self, O_RDONLY), self->path,
                                      error))
        return FALSE;
    prof_segment_view_close_file(view);
    view->file = (ProfViewFile *)g_atomic_rc_box_acquire(self);
    return TRUE;
}

gboolean prof_shared_file_open_view(ProfSegmentView *view, const char *path, GError **error)
{
    if (!prof_segment_open(view, path, error))
        return FALSE;
    ProfSharedFile *self =
        prof_shared_file_new(view->fd, path, prof_segment_view_header(view)->pid);
    view->fd = -1;
    view->file = &self->for_views;
    if (!is_alive(view->file) || !prof_descriptor_can_stay(self->fd))
        prof_shared_file_close_descriptor(self);
    return TRUE;
}

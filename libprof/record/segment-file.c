#include "record/segment-file.h"

#include "record/dead-segments.h"
#include "record/settings.h"
#include "record/warn.h"
#include "segment/folder.h"
#include "segment/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Static rather than on the stack, which may be a small thread's. */
static ProfFolders folders;
static char folder[PATH_MAX];
static char path[PATH_MAX + NAME_MAX];
static char unpublished_path[sizeof path + sizeof PROF_UNPUBLISHED_SUFFIX];
static struct stat identity;

/* Each step returns NULL, or the reason why it failed. */
static const char *prepare_folder(const char *wanted)
{
    struct stat link, status;
    if (mkdir(wanted, 0700) != 0 && errno != EEXIST)
        return strerror(errno);
    if (lstat(wanted, &link) != 0 || !realpath(wanted, folder) || stat(folder, &status) != 0)
        return strerror(errno);
    if (link.st_uid != geteuid() || status.st_uid != geteuid())
        return "another user owns it";
    if (!S_ISDIR(status.st_mode))
        return strerror(ENOTDIR);
    if (status.st_mode & (S_IWGRP | S_IWOTH))
        return "other users can write to it";
    return NULL;
}

static int reserve(int fd, uint32_t from, uint32_t to)
{
    /* Going past this limit would raise SIGXFSZ. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && to > limit.rlim_cur)
        return EFBIG;
    return posix_fallocate(fd, from, to - from);
}

/* The lock lives on in a mapping of its own, which forked children do not inherit: they would
 * otherwise make a dead parent look alive. */
static bool hold_lock(void)
{
    int fd = open(unpublished_path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (fd < 0)
        return false;
    void *page = prof_segment_lock(fd) ? mmap(NULL, 1, PROT_NONE, MAP_SHARED, fd, 0) : MAP_FAILED;
    close(fd);
    return page != MAP_FAILED && madvise(page, 1, MADV_DONTFORK) == 0;
}

static const char *create_in_folder(char *base, uint32_t capacity, uint32_t size, const char *name)
{
    snprintf(path, sizeof path, "%s/%s%s", folder, name,
             prof_settings.keep ? PROF_KEPT_SUFFIX : PROF_SEG_SUFFIX);
    snprintf(unpublished_path, sizeof unpublished_path, "%s" PROF_UNPUBLISHED_SUFFIX, path);
    int fd = open(unpublished_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return strerror(errno);

    int error = reserve(fd, 0, size);
    if (!error &&
        (fstat(fd, &identity) != 0 || !hold_lock() ||
         mmap(base, capacity, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0) == MAP_FAILED))
        error = errno;
    close(fd);
    if (!error)
        return NULL;
    unlink(unpublished_path);
    return strerror(error);
}

bool prof_file_create(char *base, uint32_t capacity, uint32_t size, const char *name)
{
    const char *reason = NULL;
    prof_folders_find(&folders);
    for (size_t i = 0; i < folders.count; i++) {
        reason = prepare_folder(folders.paths[i]);
        if (!reason)
            reason = create_in_folder(base, capacity, size, name);
        if (!reason)
            return true;
    }
    prof_warn("cannot use the folder %.300s: %s. Recording goes on, but no viewer can attach; set "
              "PROF_DIR to a folder that is yours alone",
              folders.paths[folders.count - 1], reason);
    prof_file_forget();
    return false;
}

void prof_file_publish(void)
{
    if (!*path)
        return;
    if (rename(unpublished_path, path) != 0)
        prof_warn("cannot publish %.300s: %s. No viewer can attach", path, strerror(errno));
    prof_remove_dead_segments(folder);
}

int prof_file_grow(uint32_t from, uint32_t to)
{
    int fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return errno;
    struct stat status;
    bool is_ours = fstat(fd, &status) == 0 && status.st_dev == identity.st_dev &&
                   status.st_ino == identity.st_ino;
    int error = is_ours ? reserve(fd, from, to) : ESTALE;
    close(fd);
    return error;
}

bool prof_file_exists(void)
{
    return *path && access(path, F_OK) == 0;
}

void prof_file_remove(void)
{
    if (*path)
        unlink(path);
}

void prof_file_forget(void)
{
    path[0] = '\0';
}

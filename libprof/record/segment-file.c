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

/* Each step returns 0, errno or one of these. */
enum {
    OWNED_BY_OTHER = 254,
    OPEN_TO_OTHERS = 255,
};

static const char *explain(int error)
{
    if (error == OWNED_BY_OTHER)
        return "another user owns it";
    return error == OPEN_TO_OTHERS ? "other users can write to it" : prof_error_text(error);
}

/* A failure to save for the same cause gets no second line. */
static const char *word_on_saving(int error)
{
    bool may_recur = *prof_settings.csv_pattern && error < OWNED_BY_OTHER;
    return may_recur ? ". If PROF_CSV is not saved, the cause is the same" : "";
}

static int prepare_folder(const char *wanted)
{
    struct stat link, status;
    if (mkdir(wanted, 0700) != 0 && errno != EEXIST)
        return errno;
    if (lstat(wanted, &link) != 0)
        return errno;
    if (link.st_uid != geteuid())
        return OWNED_BY_OTHER;
    if (!realpath(wanted, folder) || stat(folder, &status) != 0)
        return errno;
    if (status.st_uid != geteuid())
        return OWNED_BY_OTHER;
    if (!S_ISDIR(status.st_mode))
        return ENOTDIR;
    return status.st_mode & (S_IWGRP | S_IWOTH) ? OPEN_TO_OTHERS : 0;
}

static int reserve(int fd, uint32_t from, uint32_t to)
{
    /* Going past this limit would raise SIGXFSZ. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && to > limit.rlim_cur)
        return EFBIG;
    /* Our signals are blocked, but SIGSTOP and debuggers still interrupt it. */
    int error;
    while ((error = posix_fallocate(fd, from, to - from)) == EINTR)
        continue;
    return error;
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

static int create_in_folder(char *base, uint32_t capacity, uint32_t size, const char *name)
{
    snprintf(path, sizeof path, "%s/%s%s", folder, name,
             prof_settings.keep ? PROF_KEPT_SUFFIX : PROF_SEG_SUFFIX);
    snprintf(unpublished_path, sizeof unpublished_path, "%s" PROF_UNPUBLISHED_SUFFIX, path);
    int fd = open(unpublished_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return errno;

    int error = reserve(fd, 0, size);
    if (!error &&
        (fstat(fd, &identity) != 0 || !hold_lock() ||
         mmap(base, capacity, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0) == MAP_FAILED))
        error = errno;
    close(fd);
    if (error)
        unlink(unpublished_path);
    return error;
}

bool prof_file_create(char *base, uint32_t capacity, uint32_t size, const char *name)
{
    int error = 0;
    prof_folders_find(&folders);
    for (size_t i = 0; i < folders.count; i++) {
        error = prepare_folder(folders.paths[i]);
        if (!error)
            error = create_in_folder(base, capacity, size, name);
        if (!error)
            return true;
    }
    prof_warn_once(
        error,
        "cannot make a segment in %.300s: %s. Recording goes on, but no viewer can attach%s%s",
        folders.paths[folders.count - 1], explain(error),
        error == EMFILE || error == EFBIG ? "" : "; set PROF_DIR to another folder of your own",
        word_on_saving(error));
    prof_file_forget();
    return false;
}

void prof_file_publish(void)
{
    if (!*path)
        return;
    if (rename(unpublished_path, path) != 0)
        prof_warn_once(errno, "cannot publish %.300s: %s. No viewer can attach", path,
                       explain(errno));
    prof_remove_dead_segments(folder);
}

static int reopen_and_reserve(uint32_t from, uint32_t to)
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

bool prof_file_grow(uint32_t from, uint32_t to, bool may_warn)
{
    int error = reopen_and_reserve(from, to);
    /* Not ENOENT, which for PROF_CSV would be another cause. */
    error = error == ENOENT ? ESTALE : error;
    if (error && may_warn)
        prof_warn_once(
            error,
            "cannot grow the segment: %s. Recording goes on, but viewers will miss new zones%s",
            error == ESTALE ? "it has been deleted or moved" : explain(error),
            error == ESTALE ? "" : word_on_saving(error));
    return !error;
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

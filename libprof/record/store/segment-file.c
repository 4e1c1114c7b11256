#include "record/store/segment-file.h"

#include "base/atomics.h"
#include "record/store/dead-segments.h"
#include "record/store/handover.h"
#include "record/store/settings.h"
#include "record/store/warn.h"
#include "segment/folder.h"
#include "segment/liveness.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Above the numbers that scripts and small programs count on, and below 64, where the kernel would
 * have to stop and enlarge the process's table. */
#define FIRST_KEPT_DESCRIPTOR 60

/* Static rather than on the stack, which may be a small thread's. */
static ProfFolders folders;
static char folder[PATH_MAX];
static char file_name[NAME_MAX];
static char path[PATH_MAX + NAME_MAX]; /* empty if the file is in no folder */
static char unpublished_path[sizeof path + sizeof PROF_UNPUBLISHED_SUFFIX];
static struct stat identity;
static ProfSegHeader *header;
static int folder_error; /* why the file is in no folder */

/* The host may close this descriptor and reuse its number, so it is checked before each use. */
static int kept_fd = -1;
static bool is_locked_by_descriptor;
static bool is_handed_over;

/* The steps that create the file return 0, an errno value or one of these. */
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

/* An ending for a warning. Each cause is reported only once, so a later failure to save PROF_CSV
 * for the same cause would be silent. */
static const char *csv_warning(int error)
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

static bool is_our_file(const struct stat *status)
{
    return status->st_dev == identity.st_dev && status->st_ino == identity.st_ino;
}

static bool has_descriptor(void)
{
    struct stat status;
    if (kept_fd >= 0 && (fstat(kept_fd, &status) != 0 || !is_our_file(&status)))
        kept_fd = -1;
    return kept_fd >= 0;
}

/* Closes `fd`, and keeps a copy of it if the lock or a launcher needs one. */
static void close_or_keep(int fd)
{
    if (is_locked_by_descriptor || prof_handover_is_wanted()) {
        kept_fd = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_KEPT_DESCRIPTOR);
        if (kept_fd < 0)
            kept_fd = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    }
    /* Before locking, since closing any descriptor of the file drops that kind of lock. */
    close(fd);
    if (is_locked_by_descriptor && kept_fd >= 0)
        prof_segment_lock_by_descriptor(kept_fd);
}

/* Maps the new file `fd`, which can be opened again as `reopen_path`, and shows that we are alive.
 * `fd` is (transfer full). */
static int set_up(int fd, const char *reopen_path, uint32_t capacity, uint32_t size)
{
    int error = reserve(fd, 0, size);
    if (!error && (fstat(fd, &identity) != 0 || !prof_segment_lock_by_mapping(reopen_path) ||
                   mmap(header, capacity, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0) ==
                       MAP_FAILED))
        error = errno;
    if (error) {
        close(fd);
        return error;
    }
    header->file_size = size;
    is_locked_by_descriptor = !prof_segment_is_alive(fd);
    if (is_locked_by_descriptor)
        prof_segment_make_token(header, identity.st_ino);
    close_or_keep(fd);
    return 0;
}

static int create_in_folder(uint32_t capacity, uint32_t size)
{
    snprintf(path, sizeof path, "%s/%s", folder, file_name);
    snprintf(unpublished_path, sizeof unpublished_path, "%s" PROF_UNPUBLISHED_SUFFIX, path);
    int fd = open(unpublished_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return errno;
    int error = set_up(fd, unpublished_path, capacity, size);
    if (error)
        unlink(unpublished_path);
    return error;
}

/* A launcher is handed the file itself, so for it a full or missing folder is no obstacle. */
static bool create_in_memory(uint32_t capacity, uint32_t size)
{
    char reopen_path[32];
    int fd = memfd_create(file_name, MFD_CLOEXEC);
    snprintf(reopen_path, sizeof reopen_path, "/proc/self/fd/%d", fd);
    return fd >= 0 && set_up(fd, reopen_path, capacity, size) == 0;
}

static void report_no_segment(void)
{
    int error = folder_error;
    prof_warn_once(
        error,
        "cannot make a segment in %.300s: %s. Recording goes on, but no viewer can attach%s%s",
        folders.paths[folders.count - 1], explain(error),
        error == EMFILE || error == EFBIG ? "" : "; set PROF_DIR to another folder of your own",
        csv_warning(error));
    prof_handover_report_failure(file_name);
}

bool prof_file_create(char *base, uint32_t capacity, uint32_t size, const char *name)
{
    header = (ProfSegHeader *)base;
    snprintf(file_name, sizeof file_name, "%s%s", name,
             prof_settings.keep ? PROF_KEPT_SUFFIX : PROF_SEG_SUFFIX);
    prof_folders_find(&folders);
    prof_handover_find_launcher(folders.paths[0]);
    folder_error = ENOSPC;
    if (prof_handover_should_spare_folder() && create_in_memory(capacity, size))
        return true;
    for (size_t i = 0; i < folders.count; i++) {
        folder_error = prepare_folder(folders.paths[i]);
        if (!folder_error)
            folder_error = create_in_folder(capacity, size);
        if (!folder_error)
            return true;
    }
    path[0] = '\0';
    if (prof_handover_is_wanted() && create_in_memory(capacity, size))
        return true;
    report_no_segment();
    prof_file_forget();
    return false;
}

void prof_file_publish(void)
{
    if (!header)
        return;
    is_handed_over = has_descriptor() && prof_handover_send(kept_fd, file_name);
    if (!*path) {
        if (!is_handed_over)
            report_no_segment();
        return;
    }
    if (rename(unpublished_path, path) != 0 && !is_handed_over)
        prof_warn_once(errno, "cannot publish %.300s: %s. No viewer can attach", path,
                       explain(errno));
    prof_dead_segments_remove(folder, file_name);
}

static int reserve_more(uint32_t from, uint32_t to)
{
    struct stat status;
    if (has_descriptor()) {
        bool can_be_read = is_handed_over || (lstat(path, &status) == 0 && is_our_file(&status));
        return can_be_read ? reserve(kept_fd, from, to) : ESTALE;
    }

    int fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return errno == ELOOP ? ESTALE : errno;
    if (fstat(fd, &status) != 0 || !is_our_file(&status)) {
        close(fd);
        return ESTALE;
    }
    int error = reserve(fd, from, to);
    close_or_keep(fd);
    return error;
}

bool prof_file_grow(uint32_t from, uint32_t to, bool may_warn)
{
    int error = reserve_more(from, to);
    /* Each errno value is reported only once, and ENOENT from saving PROF_CSV has another cause. */
    error = error == ENOENT ? ESTALE : error;
    if (!error)
        prof_publish(header->file_size, to);
    else if (may_warn)
        prof_warn_once(
            error,
            "cannot grow the segment: %s. Recording goes on, but viewers will miss new zones%s",
            error == ESTALE ? "it has been deleted or moved" : explain(error),
            error == ESTALE ? "" : csv_warning(error));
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
    if (has_descriptor())
        close(kept_fd);
    kept_fd = -1;
    header = NULL;
    path[0] = '\0';
}

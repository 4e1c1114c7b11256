#include "record/store/segment-file.h"

#include "record/store/settings.h"
#include "record/store/warn.h"
#include "segment/folder.h"
#include "segment/layout.h"
#include "segment/ticks.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* PROF_KEEP shows in a file's name, so that kept segments are passed over without opening any. */
#define KEPT_SUFFIX ".kept" PROF_SEG_SUFFIX
#define UNPUBLISHED_SUFFIX ".new"

#define DEAD_TO_KEEP 8
#define ABANDONED_AFTER_SECONDS 60

/* Static rather than on the stack, which may be a small thread's. */
static ProfFolders folders;
static char folder[PATH_MAX];
static char path[PATH_MAX + NAME_MAX];
static char unpublished_path[sizeof path + sizeof UNPUBLISHED_SUFFIX];
static struct stat identity;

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

/* The file's lock, which shows that we are alive, is kept by a mapping of its own. Forked children
 * do not inherit that: they would otherwise make a dead parent look alive. */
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
             prof_settings.keep ? KEPT_SUFFIX : PROF_SEG_SUFFIX);
    snprintf(unpublished_path, sizeof unpublished_path, "%s" UNPUBLISHED_SUFFIX, path);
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
        csv_warning(error));
    prof_file_forget();
    return false;
}

typedef struct {
    ProfU128 age_key;
    char name[NAME_MAX + 1];
} DeadSegment;

static DeadSegment newest[DEAD_TO_KEEP + 1];
static size_t newest_count;

/* Orders dead segments by when they were first found dead, and then by their start: a long run that
 * has only just crashed is the newest. 0 if the program is alive, or the file is not a segment. */
static ProfU128 age_key_of(int folder_fd, const char *name, uint64_t now)
{
    static ProfSegHeader header;
    const size_t size = offsetof(ProfSegHeader, program);
    int fd = openat(folder_fd, name, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return 0;
    bool is_dead = !prof_segment_is_locked(fd) && pread(fd, &header, size, 0) == (ssize_t)size &&
                   memcmp(header.magic, PROF_SEG_MAGIC, sizeof header.magic) == 0;
    if (is_dead && !header.found_dead_unix_ns) {
        header.found_dead_unix_ns = now;
        is_dead = pwrite(fd, &now, sizeof now, offsetof(ProfSegHeader, found_dead_unix_ns)) > 0;
    }
    close(fd);
    return is_dead ? (ProfU128)header.found_dead_unix_ns << 64 | header.start_unix_ns : 0;
}

static void keep_if_among_newest(int folder_fd, const char *name, uint64_t now)
{
    ProfU128 age_key = age_key_of(folder_fd, name, now);
    if (!age_key)
        return;
    size_t place = newest_count++;
    for (; place > 0 && newest[place - 1].age_key < age_key; place--)
        newest[place] = newest[place - 1];
    newest[place].age_key = age_key;
    snprintf(newest[place].name, sizeof newest[place].name, "%s", name);
    if (newest_count > DEAD_TO_KEEP)
        unlinkat(folder_fd, newest[--newest_count].name, 0);
}

/* A program leaves an unpublished file if it is killed between creating its segment and publishing
 * it. */
static void remove_if_abandoned(int folder_fd, const char *name)
{
    struct stat status;
    if (fstatat(folder_fd, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        time(NULL) - status.st_mtime > ABANDONED_AFTER_SECONDS)
        unlinkat(folder_fd, name, 0);
}

/* Crashes leave their segments behind, to be read later. This removes all but the newest eight,
 * and never one that was kept with PROF_KEEP. */
static void remove_dead_segments(void)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return;

    /* Not opendir(), which allocates: the first zone may be inside the host's own malloc. */
    static _Alignas(struct dirent64) char entries[4096];
    ssize_t length;
    uint64_t now = prof_read_clock(CLOCK_REALTIME);
    newest_count = 0;
    while ((length = getdents64(fd, entries, sizeof entries)) > 0) {
        for (ssize_t at = 0; at < length;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            const char *name = entry->d_name;
            if (prof_has_suffix(name, PROF_SEG_SUFFIX UNPUBLISHED_SUFFIX))
                remove_if_abandoned(fd, name);
            else if (prof_has_suffix(name, PROF_SEG_SUFFIX) && !prof_has_suffix(name, KEPT_SUFFIX))
                keep_if_among_newest(fd, name, now);
            at += entry->d_reclen;
        }
    }
    close(fd);
}

void prof_file_publish(void)
{
    if (!*path)
        return;
    if (rename(unpublished_path, path) != 0)
        prof_warn_once(errno, "cannot publish %.300s: %s. No viewer can attach", path,
                       explain(errno));
    remove_dead_segments();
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
    /* Each errno value is reported only once, and ENOENT from saving PROF_CSV has another cause. */
    error = error == ENOENT ? ESTALE : error;
    if (error && may_warn)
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
    path[0] = '\0';
}

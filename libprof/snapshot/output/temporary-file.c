/* Hidden names are numbered from 0 for each user and host, so that abandoned files are found
 * without listing the folder. A file is locked for as long as it has such a name, and only the
 * lock's holder removes or renames it. Hosts are kept apart since they may not share locks. */
#include "snapshot/output/temporary-file.h"

#include "base/atomics.h"
#include "base/hash.h"
#include "base/quiet-write.h"
#include "snapshot/output/name-guard.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_SIZE 48
#define MAX_NAMES 65536
#define MAX_ENTRIES 256
#define COPY_BYTES 65536

/* The paths of this process's named files. Whoever takes one out may remove the file. */
static char *entries[MAX_ENTRIES];

static void choose_name(ProfTemporaryFile *file, unsigned number)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, HOST_NAME_MAX);
    snprintf(file->path + file->folder_length, NAME_SIZE, ".prof-%08x-%u.tmp",
             prof_hash_pair(prof_hash_text(host), geteuid()), number);
}

static bool has_name(int fd, const char *path)
{
    struct stat opened, named;
    return fstat(fd, &opened) == 0 && lstat(path, &named) == 0 && S_ISREG(named.st_mode) &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

static void remove_abandoned_files(ProfTemporaryFile *file)
{
    for (unsigned number = 0; number < MAX_NAMES; number++) {
        choose_name(file, number);
        int fd = open(file->path, O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NOCTTY | O_NONBLOCK);
        if (fd < 0)
            return;
        if (flock(fd, LOCK_EX | LOCK_NB) == 0 && has_name(fd, file->path))
            unlink(file->path);
        close(fd);
    }
}

/* Where there are no locks, no file counts as abandoned, so none is needed. */
static bool try_lock(int fd)
{
    return flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

static int create_at_name(ProfTemporaryFile *file)
{
    int fd = open(file->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return -errno;
    /* Before the lock, another process may have taken the file for an abandoned one. */
    if (!try_lock(fd) || !has_name(fd, file->path)) {
        close(fd);
        return -EEXIST;
    }
    file->fd = fd;
    return 0;
}

/* Linking a descriptor needs /proc or, before Linux 6.10, a privilege. */
static int link_to(int fd, const char *path)
{
    char source[NAME_SIZE];
    snprintf(source, sizeof source, "/proc/thread-self/fd/%d", fd);
    if (linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0)
        return 0;
    return errno == ENOENT && linkat(fd, "", AT_FDCWD, path, AT_EMPTY_PATH) == 0 ? 0 : -errno;
}

static int link_at_name(ProfTemporaryFile *file)
{
    try_lock(file->fd);
    return link_to(file->fd, file->path);
}

static int take_free_name(ProfTemporaryFile *file, int (*take)(ProfTemporaryFile *file))
{
    int result = -EEXIST;
    for (unsigned number = 0; result == -EEXIST && number < MAX_NAMES; number++) {
        choose_name(file, number);
        result = take(file);
    }
    file->is_named = result == 0;
    for (size_t i = 0; file->is_named && !file->entry && i < MAX_ENTRIES; i++) {
        char *none = NULL;
        if (prof_swap_if(entries[i], none, file->path))
            file->entry = &entries[i];
    }
    return result;
}

/* False if the file has been abandoned. Its path is then no longer ours to use or to free. */
static bool withdraw_entry(ProfTemporaryFile *file)
{
    char *expected = file->path;
    if (file->entry && !prof_swap_if(*file->entry, expected, NULL))
        *file = (ProfTemporaryFile){.fd = file->fd};
    file->entry = NULL;
    return file->path != NULL;
}

int prof_temporary_file_open(ProfTemporaryFile *file, const char *destination)
{
    const char *slash = strrchr(destination, '/');
    size_t length = slash ? (size_t)(slash + 1 - destination) : 0;
    *file =
        (ProfTemporaryFile){.fd = -1, .path = malloc(length + NAME_SIZE), .folder_length = length};
    if (!file->path)
        return -ENOMEM;
    memcpy(file->path, destination, length);
    remove_abandoned_files(file);
    memcpy(file->path + length, ".", sizeof ".");
    file->fd = open(file->path, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    return file->fd >= 0 ? 0 : take_free_name(file, create_at_name);
}

static int copy(int from, int to)
{
    struct stat status;
    if (fstat(from, &status) == 0)
        fchmod(to, status.st_mode & 0777);
    char *buffer = malloc(COPY_BYTES);
    int result = buffer ? 0 : -ENOMEM;
    ssize_t length;
    for (off_t done = 0; result == 0 && (length = pread(from, buffer, COPY_BYTES, done)) != 0;
         done += length)
        result = length < 0 ? -errno : prof_write_quietly(to, buffer, (size_t)length);
    free(buffer);
    return result == 0 && fsync(to) != 0 ? -errno : result;
}

/* For a sandbox that forbids links, or has no /proc. */
static int copy_to_named_file(ProfTemporaryFile *file)
{
    int unnamed = file->fd;
    int result = take_free_name(file, create_at_name);
    if (result != 0)
        return result;
    result = copy(unnamed, file->fd);
    close(unnamed);
    return result;
}

int prof_temporary_file_publish(ProfTemporaryFile *file, const char *destination)
{
    if (fsync(file->fd) != 0)
        return -errno;
    if (!file->is_named) {
        int result = link_to(file->fd, destination);
        if (result == 0)
            return 0;
        /* Only rename() replaces a file, and it needs a name to start from. */
        if (take_free_name(file, link_at_name) != 0 && (result = copy_to_named_file(file)) != 0)
            return result;
    }
    if (!withdraw_entry(file))
        return -EINTR;
    if (prof_name_guard_rename(file->path, destination) != 0)
        return -errno;
    file->is_named = false;
    return 0;
}

void prof_temporary_file_close(ProfTemporaryFile *file)
{
    if (withdraw_entry(file) && file->is_named)
        unlink(file->path);
    if (file->fd >= 0)
        close(file->fd);
    free(file->path);
}

void prof_temporary_files_abandon(void)
{
    for (size_t i = 0; i < MAX_ENTRIES; i++) {
        const char *path = prof_exchange(entries[i], NULL);
        if (path)
            unlink(path);
    }
}

#include "record/dead-segments.h"

#include "segment/folder.h"
#include "segment/ticks.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEAD_TO_KEEP 8
#define ABANDONED_AFTER_SECONDS 60

typedef struct {
    uint64_t started;
    char name[NAME_MAX + 1];
} Dead;

static Dead newest[DEAD_TO_KEEP + 1];
static size_t newest_count;

/* When the run in the file began, or 0 if it is alive or the file is not a segment. */
static uint64_t start_of_dead_run(int folder_fd, const char *name)
{
    int fd = openat(folder_fd, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return 0;
    char start[offsetof(ProfSegHeader, start_ticks)];
    uint64_t started = 0;
    if (!prof_segment_is_locked(fd) && read(fd, start, sizeof start) == sizeof start &&
        memcmp(start, PROF_SEG_MAGIC, sizeof PROF_SEG_MAGIC) == 0)
        memcpy(&started, start + offsetof(ProfSegHeader, start_unix_ns), sizeof started);
    close(fd);
    return started;
}

static void keep_if_among_newest(int folder_fd, const char *name)
{
    uint64_t started = start_of_dead_run(folder_fd, name);
    if (!started)
        return;
    size_t place = newest_count++;
    for (; place > 0 && newest[place - 1].started < started; place--)
        newest[place] = newest[place - 1];
    newest[place].started = started;
    snprintf(newest[place].name, sizeof newest[place].name, "%s", name);
    if (newest_count > DEAD_TO_KEEP)
        unlinkat(folder_fd, newest[--newest_count].name, 0);
}

/* What a program leaves if it is killed between creating its segment and publishing it. */
static void remove_if_abandoned(int folder_fd, const char *name)
{
    struct stat status;
    if (fstatat(folder_fd, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        time(NULL) - status.st_mtime > ABANDONED_AFTER_SECONDS)
        unlinkat(folder_fd, name, 0);
}

void prof_remove_dead_segments(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return;

    /* Not opendir(), which allocates: the first zone may be inside the host's own malloc. */
    static _Alignas(struct dirent64) char entries[4096];
    ssize_t length;
    newest_count = 0;
    while ((length = getdents64(fd, entries, sizeof entries)) > 0) {
        for (ssize_t at = 0; at < length;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            const char *name = entry->d_name;
            if (prof_has_suffix(name, PROF_SEG_SUFFIX PROF_UNPUBLISHED_SUFFIX))
                remove_if_abandoned(fd, name);
            else if (prof_has_suffix(name, PROF_SEG_SUFFIX) &&
                     !prof_has_suffix(name, PROF_KEPT_SUFFIX))
                keep_if_among_newest(fd, name);
            at += entry->d_reclen;
        }
    }
    close(fd);
}

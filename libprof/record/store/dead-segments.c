#include "record/store/dead-segments.h"

#include "segment/folder.h"
#include "segment/liveness.h"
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
    bool is_dead = !prof_segment_is_alive(fd) && pread(fd, &header, size, 0) == (ssize_t)size &&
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

void prof_dead_segments_remove(const char *folder, const char *own_name)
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
            if (prof_has_suffix(name, PROF_SEG_SUFFIX PROF_UNPUBLISHED_SUFFIX))
                remove_if_abandoned(fd, name);
            else if (prof_has_suffix(name, PROF_SEG_SUFFIX) &&
                     !prof_has_suffix(name, PROF_KEPT_SUFFIX) && strcmp(name, own_name) != 0)
                keep_if_among_newest(fd, name, now);
            at += entry->d_reclen;
        }
    }
    close(fd);
}

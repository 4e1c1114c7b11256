#include "snapshot/output/name-guard.h"

#include "base/atomics.h"
#include "segment/ticks.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_TRIES 1000
#define NUMBERS_IN_TURN 9
#define SEARCHED_BYTES 65536

/* File systems round their times down, by up to this; a file server's clock ticks at least this
 * often. */
#define MAX_ROUNDING_NS (2 * (int64_t)PROF_NS_PER_SECOND)
#define TICK_NS 10000000

static const ProfNameGuard *current;

void prof_name_guard_set(const ProfNameGuard *guard)
{
    prof_publish(current, guard);
}

static int64_t written_at(const struct stat *status)
{
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * PROF_NS_PER_SECOND) +
           status->st_mtim.tv_nsec;
}

/* When the process started, by the clock of the file system, which may be another machine's. */
static int64_t find_start(const ProfNameGuard *guard, const char *own_file)
{
    struct stat status;
    int64_t before = (int64_t)prof_read_clock(CLOCK_REALTIME);
    if (utimensat(AT_FDCWD, own_file, NULL, 0) != 0 || stat(own_file, &status) != 0)
        return (int64_t)guard->started_at;
    int64_t lead = written_at(&status) - before;
    bool is_our_clock =
        lead > -MAX_ROUNDING_NS && written_at(&status) <= (int64_t)prof_read_clock(CLOCK_REALTIME);
    return (int64_t)guard->started_at + (is_our_clock ? 0 : lead + TICK_NS);
}

/* A save from before the run had any figures has no row, and so no id. */
static bool is_own_save(const char *path, const char *run_id)
{
    char *text = malloc(SEARCHED_BYTES);
    int fd = text ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    ssize_t length = fd >= 0 ? read(fd, text, SEARCHED_BYTES) : -1;
    bool is_own = length > 0 && (memmem(text, (size_t)length, run_id, strlen(run_id)) ||
                                 memchr(text, '\n', (size_t)length) == text + length - 1);
    if (fd >= 0)
        close(fd);
    free(text);
    return is_own;
}

/* As rename(), but fails with EEXIST rather than replace a file. */
static int rename_to_new(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return 0;
    /* NFS and Lustre take no flags. */
    if (errno != EEXIST && link(from, to) == 0) {
        unlink(from);
        return 0;
    }
    if (errno == EEXIST || access(to, F_OK) == 0) {
        errno = EEXIST;
        return -1;
    }
    return rename(from, to);
}

/* Deletes the file that had the name `path` and is now at `displaced`, or gives it a number. */
static void dispose_of(const ProfNameGuard *guard, int64_t start, const char *displaced,
                       const char *path)
{
    struct stat status;
    if (lstat(displaced, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        written_at(&status) <= start || (guard->run_id && is_own_save(displaced, guard->run_id))) {
        unlink(displaced);
        return;
    }
    char *numbered = NULL;
    for (unsigned tries = 1; tries <= MAX_TRIES; tries++) {
        /* Thousands of ranks must not each try the numbers of all before them. */
        uint64_t number =
            tries <= NUMBERS_IN_TURN ? tries : prof_read_clock(CLOCK_REALTIME) % PROF_NS_PER_SECOND;
        if (asprintf(&numbered, "%s.%u", path, (unsigned)number) < 0) {
            numbered = NULL;
            break;
        }
        if (rename_to_new(displaced, numbered) == 0)
            break;
        int error = errno;
        free(numbered);
        numbered = NULL;
        if (error != EEXIST)
            break;
    }
    guard->on_moved(path, numbered ? numbered : displaced);
    free(numbered);
}

/* Where names cannot be exchanged, `path` is missing for a moment. */
static int replace_in_two_steps(const ProfNameGuard *guard, int64_t start, const char *finished,
                                const char *path)
{
    char *displaced;
    if (asprintf(&displaced, "%s.old", finished) < 0)
        return -1;
    bool has_displaced = rename(path, displaced) == 0;
    int result = has_displaced || errno == ENOENT ? rename_to_new(finished, path) : -1;
    int error = errno;
    if (has_displaced && (result == 0 || error == EEXIST))
        dispose_of(guard, start, displaced, path);
    else if (has_displaced)
        rename(displaced, path);
    free(displaced);
    errno = error;
    return result;
}

static int take_name(const ProfNameGuard *guard, const char *finished, const char *path)
{
    /* A file is judged only once it is ours alone. Looking first would miss one that came between
     * the look and the rename. */
    int64_t start = find_start(guard, finished);
    int result = rename_to_new(finished, path);
    if (result != 0 && errno == EEXIST &&
        renameat2(AT_FDCWD, finished, AT_FDCWD, path, RENAME_EXCHANGE) == 0) {
        dispose_of(guard, start, finished, path);
        return 0;
    }
    for (int tries = 0; result != 0 && (tries == 0 || errno == EEXIST) && tries < MAX_TRIES;
         tries++)
        result = replace_in_two_steps(guard, start, finished, path);
    return result;
}

int prof_name_guard_rename(const char *finished, const char *path)
{
    const ProfNameGuard *guard = prof_acquire(current);
    if (!guard)
        return rename(finished, path);

    /* The displaced file passes through this name, so it must be one that no other save would
     * reuse or clear away. */
    char *own;
    if (asprintf(&own, "%s.%d-%" PRIx64, finished, gettid(), prof_read_clock(CLOCK_REALTIME)) < 0)
        return -1;
    int result = rename(finished, own) == 0 ? take_name(guard, own, path) : -1;
    int error = errno;
    if (result != 0 && rename_to_new(own, finished) != 0)
        unlink(own);
    free(own);
    errno = error;
    return result;
}

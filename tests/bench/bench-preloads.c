/* What --with locks and --with allocations add to a call. Run it with both. Each round times libc's
 * own function and then the interposed one, so that both meet the same machine. */
#include "measure.h"
#include "prof.h"
#include "segment/ticks.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <pthread.h>
#include <unistd.h>

#define ROUNDS 201
#define CALLS 50000
#define GOAL ((Goal){10, 10})

typedef void (*Loop)(void *library);

static void lock_mutex(void *library)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    int (*lock)(pthread_mutex_t *) = dlsym(library, "pthread_mutex_lock");
    int (*unlock)(pthread_mutex_t *) = dlsym(library, "pthread_mutex_unlock");
    for (int i = 0; i < CALLS; i++) {
        lock(&mutex);
        unlock(&mutex);
    }
}

static void lock_rwlock(void *library, const char *how)
{
    static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
    int (*lock)(pthread_rwlock_t *) = dlsym(library, how);
    int (*unlock)(pthread_rwlock_t *) = dlsym(library, "pthread_rwlock_unlock");
    for (int i = 0; i < CALLS; i++) {
        lock(&rwlock);
        unlock(&rwlock);
    }
}

static void lock_to_read(void *library)
{
    lock_rwlock(library, "pthread_rwlock_rdlock");
}

static void lock_to_write(void *library)
{
    lock_rwlock(library, "pthread_rwlock_wrlock");
}

static void allocate_sizes(void *library, unsigned spread)
{
    void *(*allocate)(size_t) = dlsym(library, "malloc");
    for (unsigned i = 0; i < CALLS; i++)
        free(allocate(16 + (i * 40 & spread)));
}

static void allocate_outside(void *library)
{
    allocate_sizes(library, 0);
}

static void allocate_alike(void *library)
{
    PROF_FUNCTION();
    allocate_sizes(library, 0);
}

static void allocate_mixed(void *library)
{
    PROF_FUNCTION();
    allocate_sizes(library, 511);
}

static double time_calls(Loop loop, void *library)
{
    uint64_t start = prof_read_clock(CLOCK_THREAD_CPUTIME_ID);
    loop(library);
    return (double)(prof_read_clock(CLOCK_THREAD_CPUTIME_ID) - start) / CALLS;
}

static bool compare(const char *what, Loop loop, void *libc)
{
    double bare[ROUNDS], added[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        bare[round] = time_calls(loop, libc);
        added[round] = time_calls(loop, RTLD_DEFAULT) - bare[round];
    }
    char title[80];
    snprintf(title, sizeof title, "%s (%.1f without)", what, spread_of(bare, ROUNDS).median);
    return report(title, spread_of(added, ROUNDS), GOAL);
}

static void *sleep_for_ever(void *unused)
{
    pause();
    return unused;
}

int main(void)
{
    void *libc = dlopen(LIBC_SO, RTLD_NOW);
    if (dlsym(libc, "malloc") == dlsym(RTLD_DEFAULT, "malloc") ||
        dlsym(libc, "pthread_mutex_lock") == dlsym(RTLD_DEFAULT, "pthread_mutex_lock")) {
        fputs("Both libraries must be preloaded: run ./dev bench preloads\n", stderr);
        return 2;
    }
    puts("\nWhat --with locks and --with allocations add to an uncontended call, in ns");
    bool ok = compare("mutex, in a program of one thread", lock_mutex, libc);
    pthread_t thread;
    pthread_create(&thread, NULL, sleep_for_ever, NULL);
    ok &= compare("mutex, lock and unlock", lock_mutex, libc);
    ok &= compare("read lock and unlock", lock_to_read, libc);
    ok &= compare("write lock and unlock", lock_to_write, libc);
    ok &= compare("malloc and free, of one size", allocate_alike, libc);
    ok &= compare("malloc and free, of 64 sizes", allocate_mixed, libc);
    ok &= compare("malloc and free, outside zones", allocate_outside, libc);
    return !ok;
}

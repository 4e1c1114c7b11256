/* Finds out who held a lock that a thread waited for, at no cost to a lock that nobody waits for.
 *
 * A waiter enters itself in a table. Whoever releases a lock looks there, and tells each of its
 * waiters how long it kept them waiting. The wait goes to the holder with the largest part of it,
 * so that a long hold is not blamed on the waiters that got through the queue first. Nothing here
 * blocks. */
#pragma once

#include "adapters/preload/recorder.h"

#include <errno.h>
#include <time.h>

#define PROF_WAIT_BUCKET_BITS 6

typedef struct {
    bool is_timed;
    uint64_t began;            /* ticks */
    struct ProfWaiter *waiter; /* (nullable) if the table is full */
} ProfWait;

/* Around the call that blocks. The second returns its `result`, and counts the wait unless that
 * says that there was none. */
ProfWait prof_wait_begin(const void *lock, const void *caller);
int prof_wait_end(ProfWait wait, const void *lock, int result);

#define PROF_TIME_WAIT(lock, call)                                          \
    __extension__({                                                         \
        ProfWait wait = prof_wait_begin(lock, __builtin_return_address(0)); \
        prof_wait_end(wait, lock, call);                                    \
    })

/* Whether libc accepts it. If not, it may refuse even a free lock, so the call is passed on. */
static inline bool prof_deadline_is_valid(clockid_t clock, const struct timespec *deadline)
{
    return (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC) && deadline &&
           deadline->tv_nsec >= 0 && deadline->tv_nsec < 1000000000;
}

typedef struct {
    _Alignas(PROF_CACHE_LINE) uint64_t taken; /* a bit for each of the bucket's waiters */
} ProfWaitBucket;

extern __attribute__((visibility("hidden")))
ProfWaitBucket prof_wait_buckets[1 << PROF_WAIT_BUCKET_BITS];

static inline size_t prof_wait_bucket_of(const void *lock)
{
    return (uintptr_t)lock * UINT64_C(0x9E3779B97F4A7C15) >> (64 - PROF_WAIT_BUCKET_BITS);
}

/* Relaxed: a waiter that is missed has only just come, and its holder is then unknown. */
static inline bool prof_lock_may_have_waiters(const void *lock)
{
    return __builtin_expect(prof_load(prof_wait_buckets[prof_wait_bucket_of(lock)].taken) != 0, 0);
}

/* Call just before releasing the lock. */
void prof_waiters_note_release(const void *lock);

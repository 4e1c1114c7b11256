#include "adapters/locks/waiters.h"

#include <pthread.h>

#define WAITERS_PER_BUCKET 64
#define HOLDERS_PER_WAITER 4

/* In a waiter's `lock`, while a releasing thread writes to it. */
#define BEING_TOLD ((const void *)1)

typedef struct {
    ProfLockHolder holder;
    uint64_t ticks;
} Part;

/* Not on the waiter's stack, which may be gone if the thread jumps out of its wait. Whoever swaps
 * the lock's address out of `lock` owns the rest. */
typedef struct ProfWaiter {
    _Alignas(PROF_CACHE_LINE) const void *lock;
    uint64_t told_until; /* ticks */
    Part parts[HOLDERS_PER_WAITER];
} ProfWaiter;

ProfWaitBucket prof_wait_buckets[1 << PROF_WAIT_BUCKET_BITS];
static ProfWaiter waiters[1 << PROF_WAIT_BUCKET_BITS][WAITERS_PER_BUCKET];

/* NULL if the bucket is full. */
static ProfWaiter *take_place(size_t bucket)
{
    uint64_t *taken = &prof_wait_buckets[bucket].taken;
    for (uint64_t seen = prof_load(*taken); ~seen;) {
        int place = __builtin_ctzll(~seen);
        if (prof_swap_if(*taken, seen, seen | UINT64_C(1) << place))
            return &waiters[bucket][place];
    }
    return NULL;
}

static void free_place(size_t bucket, const ProfWaiter *waiter)
{
    uint64_t *taken = &prof_wait_buckets[bucket].taken, seen = prof_load(*taken);
    while (!prof_swap_if(*taken, seen, seen & ~(UINT64_C(1) << (waiter - waiters[bucket]))))
        continue;
}

ProfWait prof_wait_begin(const void *lock, const void *caller)
{
    if (!prof_recorder_join(caller))
        return (ProfWait){0};
    ProfWait wait = {true, prof_recorder()->now(), take_place(prof_wait_bucket_of(lock))};
    if (wait.waiter) {
        wait.waiter->told_until = wait.began;
        for (size_t i = 0; i < HOLDERS_PER_WAITER; i++)
            wait.waiter->parts[i] = (Part){0};
        prof_publish(wait.waiter->lock, lock);
    }
    return wait;
}

static ProfLockHolder leave_table(ProfWaiter *waiter, const void *lock)
{
    Part largest = {0};
    /* Otherwise the thread that is telling it frees the place. */
    if (prof_exchange(waiter->lock, NULL) == lock) {
        for (const Part *part = waiter->parts; part < waiter->parts + HOLDERS_PER_WAITER; part++)
            largest = part->ticks > largest.ticks ? *part : largest;
        free_place(prof_wait_bucket_of(lock), waiter);
    }
    return largest.holder;
}

int prof_wait_end(ProfWait wait, const void *lock, int result)
{
    ProfLockHolder holder = wait.waiter ? leave_table(wait.waiter, lock) : (ProfLockHolder){0};
    if (wait.is_timed && (result == 0 || result == ETIMEDOUT || result == EOWNERDEAD))
        prof_recorder()->count_wait(wait.began, holder);
    return result;
}

/* With more holders than parts, a new one replaces the smallest. */
static void tell(ProfWaiter *waiter, ProfLockHolder holder, uint64_t now)
{
    uint64_t ticks = now > waiter->told_until ? now - waiter->told_until : 1;
    waiter->told_until += ticks;
    Part *smallest = waiter->parts;
    for (Part *part = waiter->parts; part < waiter->parts + HOLDERS_PER_WAITER; part++) {
        if (part->holder.zone == holder.zone && part->holder.thread_name == holder.thread_name) {
            part->ticks += ticks;
            return;
        }
        smallest = part->ticks < smallest->ticks ? part : smallest;
    }
    *smallest = (Part){holder, ticks};
}

void prof_waiters_note_release(const void *lock)
{
    size_t bucket = prof_wait_bucket_of(lock);
    ProfLockHolder holder = {0};
    uint64_t now = 0;
    for (uint64_t left = prof_load(prof_wait_buckets[bucket].taken); left; left &= left - 1) {
        ProfWaiter *waiter = &waiters[bucket][__builtin_ctzll(left)];
        const void *expected = lock;
        if (prof_acquire(waiter->lock) != lock)
            continue;
        if (!now) {
            holder = prof_recorder()->as_holder();
            if (!holder.zone)
                return;
            now = prof_recorder()->now();
        }
        if (!prof_swap_if(waiter->lock, expected, BEING_TOLD))
            continue;
        tell(waiter, holder, now);
        expected = BEING_TOLD;
        if (!prof_swap_if(waiter->lock, expected, lock))
            free_place(bucket, waiter);
    }
}

/* The threads that were waiting are not in this process. */
static void empty_table_in_child(void)
{
    for (size_t bucket = 0; bucket < 1 << PROF_WAIT_BUCKET_BITS; bucket++)
        for (uint64_t *taken = &prof_wait_buckets[bucket].taken; *taken; *taken &= *taken - 1)
            waiters[bucket][__builtin_ctzll(*taken)].lock = NULL;
}

__attribute__((constructor)) static void set_up(void)
{
    pthread_atfork(NULL, NULL, empty_table_in_child);
    prof_recorder_connect("locks");
}

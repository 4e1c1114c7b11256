/* Interposes the calls that take and release a mutex. Each tries the lock first, and times the real
 * call only if that fails. */
#include "adapters/locks/waiters.h"
#include "adapters/preload/next.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/single_threaded.h>
#include <unistd.h>

/* Bits of a glibc mutex's `__kind`. They are part of its ABI, for mutexes in shared memory. */
#define KIND_IS_ROBUST 16
#define KIND_INHERITS_PRIORITY 32
#define KIND_HAS_CEILING 64
#define KIND_IS_SHARED 128

PROF_HAS_NEXT(pthread_mutex_lock);
PROF_HAS_NEXT(pthread_mutex_trylock);
PROF_HAS_NEXT(pthread_mutex_timedlock);
PROF_HAS_NEXT(pthread_mutex_clocklock);
PROF_HAS_NEXT(pthread_mutex_unlock);
PROF_HAS_NEXT(pthread_cond_wait);
PROF_HAS_NEXT(pthread_cond_timedwait);
PROF_HAS_NEXT(pthread_cond_clockwait);

/* Early, since dlsym() takes the dynamic linker's lock, which must not come inside the host's. */
__attribute__((constructor)) static void find_functions(void)
{
    (void)PROF_NEXT(pthread_mutex_lock);
    (void)PROF_NEXT(pthread_mutex_trylock);
    (void)PROF_NEXT(pthread_mutex_timedlock);
    (void)PROF_NEXT(pthread_mutex_clocklock);
    (void)PROF_NEXT(pthread_mutex_unlock);
    (void)PROF_NEXT(pthread_cond_wait);
    (void)PROF_NEXT(pthread_cond_timedwait);
    (void)PROF_NEXT(pthread_cond_clockwait);
}

typedef enum {
    TAKEN,
    FREE, /* as far as is known; it has not been taken */
    HELD,
} Attempt;

static inline Attempt attempt(pthread_mutex_t *mutex)
{
    int kind = prof_load(mutex->__data.__kind);
    /* With one thread, libc's lock needs no atomic instruction, but its try does. */
    if (__libc_single_threaded && !(kind & KIND_IS_SHARED))
        return FREE;
    /* Trying these has effects: it leaves a mutex that is not recoverable locked, or changes the
     * thread's priority. */
    if (kind & (KIND_IS_ROBUST | KIND_INHERITS_PRIORITY | KIND_HAS_CEILING)) {
        int owner = kind & KIND_HAS_CEILING ? prof_load(mutex->__data.__owner)
                                            : prof_load(mutex->__data.__lock) & FUTEX_TID_MASK;
        return owner == 0 || owner == gettid() ? FREE : HELD;
    }
    return PROF_NEXT(pthread_mutex_trylock)(mutex) == 0 ? TAKEN : HELD;
}

#define LOCK(mutex, call)                                                          \
    __extension__({                                                                \
        Attempt found = attempt(mutex);                                            \
        found == TAKEN ? 0 : found == FREE ? (call) : PROF_TIME_WAIT(mutex, call); \
    })

PROF_INTERPOSED int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    return LOCK(mutex, PROF_NEXT(pthread_mutex_lock)(mutex));
}

PROF_INTERPOSED int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline)
{
    return LOCK(mutex, PROF_NEXT(pthread_mutex_timedlock)(mutex, deadline));
}

PROF_INTERPOSED int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock,
                                            const struct timespec *deadline)
{
    __typeof__(&pthread_mutex_clocklock) next = PROF_NEXT(pthread_mutex_clocklock);
    return prof_deadline_is_valid(clock, deadline) ? LOCK(mutex, next(mutex, clock, deadline))
                                                   : next(mutex, clock, deadline);
}

/* A recursive mutex is released only by its outermost unlock. */
static inline void note_release(pthread_mutex_t *mutex)
{
    if (prof_lock_may_have_waiters(mutex) && prof_load(mutex->__data.__count) <= 1)
        prof_waiters_note_release(mutex);
}

PROF_INTERPOSED int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    note_release(mutex);
    return PROF_NEXT(pthread_mutex_unlock)(mutex);
}

/* A condition wait releases its mutex too. It takes it again inside libc, where that cannot be told
 * from waiting for the condition, so none of its time counts as a wait for the lock. */

PROF_INTERPOSED int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    note_release(mutex);
    return PROF_NEXT(pthread_cond_wait)(condition, mutex);
}

PROF_INTERPOSED int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                           const struct timespec *deadline)
{
    note_release(mutex);
    return PROF_NEXT(pthread_cond_timedwait)(condition, mutex, deadline);
}

PROF_INTERPOSED int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                           clockid_t clock, const struct timespec *deadline)
{
    note_release(mutex);
    return PROF_NEXT(pthread_cond_clockwait)(condition, mutex, clock, deadline);
}

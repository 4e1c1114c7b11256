/* Interposes the calls that take and release a read-write lock. Each tries the lock first, and
 * times the real call only if that fails. */
#include "adapters/locks/waiters.h"
#include "adapters/preload/next.h"

#include <pthread.h>

PROF_HAS_NEXT(pthread_rwlock_rdlock);
PROF_HAS_NEXT(pthread_rwlock_tryrdlock);
PROF_HAS_NEXT(pthread_rwlock_timedrdlock);
PROF_HAS_NEXT(pthread_rwlock_clockrdlock);
PROF_HAS_NEXT(pthread_rwlock_wrlock);
PROF_HAS_NEXT(pthread_rwlock_trywrlock);
PROF_HAS_NEXT(pthread_rwlock_timedwrlock);
PROF_HAS_NEXT(pthread_rwlock_clockwrlock);
PROF_HAS_NEXT(pthread_rwlock_unlock);

/* Early, since dlsym() takes the dynamic linker's lock, which must not come inside the host's. */
__attribute__((constructor)) static void find_functions(void)
{
    (void)PROF_NEXT(pthread_rwlock_rdlock);
    (void)PROF_NEXT(pthread_rwlock_tryrdlock);
    (void)PROF_NEXT(pthread_rwlock_timedrdlock);
    (void)PROF_NEXT(pthread_rwlock_clockrdlock);
    (void)PROF_NEXT(pthread_rwlock_wrlock);
    (void)PROF_NEXT(pthread_rwlock_trywrlock);
    (void)PROF_NEXT(pthread_rwlock_timedwrlock);
    (void)PROF_NEXT(pthread_rwlock_clockwrlock);
    (void)PROF_NEXT(pthread_rwlock_unlock);
}

#define READ(lock, call) \
    (PROF_NEXT(pthread_rwlock_tryrdlock)(lock) == 0 ? 0 : PROF_TIME_WAIT(lock, call))
#define WRITE(lock, call) \
    (PROF_NEXT(pthread_rwlock_trywrlock)(lock) == 0 ? 0 : PROF_TIME_WAIT(lock, call))

PROF_INTERPOSED int pthread_rwlock_rdlock(pthread_rwlock_t *lock)
{
    return READ(lock, PROF_NEXT(pthread_rwlock_rdlock)(lock));
}

PROF_INTERPOSED int pthread_rwlock_wrlock(pthread_rwlock_t *lock)
{
    return WRITE(lock, PROF_NEXT(pthread_rwlock_wrlock)(lock));
}

PROF_INTERPOSED int pthread_rwlock_timedrdlock(pthread_rwlock_t *lock,
                                               const struct timespec *deadline)
{
    __typeof__(&pthread_rwlock_timedrdlock) next = PROF_NEXT(pthread_rwlock_timedrdlock);
    return prof_deadline_is_valid(CLOCK_REALTIME, deadline) ? READ(lock, next(lock, deadline))
                                                            : next(lock, deadline);
}

PROF_INTERPOSED int pthread_rwlock_timedwrlock(pthread_rwlock_t *lock,
                                               const struct timespec *deadline)
{
    __typeof__(&pthread_rwlock_timedwrlock) next = PROF_NEXT(pthread_rwlock_timedwrlock);
    return prof_deadline_is_valid(CLOCK_REALTIME, deadline) ? WRITE(lock, next(lock, deadline))
                                                            : next(lock, deadline);
}

PROF_INTERPOSED int pthread_rwlock_clockrdlock(pthread_rwlock_t *lock, clockid_t clock,
                                               const struct timespec *deadline)
{
    __typeof__(&pthread_rwlock_clockrdlock) next = PROF_NEXT(pthread_rwlock_clockrdlock);
    return prof_deadline_is_valid(clock, deadline) ? READ(lock, next(lock, clock, deadline))
                                                   : next(lock, clock, deadline);
}

PROF_INTERPOSED int pthread_rwlock_clockwrlock(pthread_rwlock_t *lock, clockid_t clock,
                                               const struct timespec *deadline)
{
    __typeof__(&pthread_rwlock_clockwrlock) next = PROF_NEXT(pthread_rwlock_clockwrlock);
    return prof_deadline_is_valid(clock, deadline) ? WRITE(lock, next(lock, clock, deadline))
                                                   : next(lock, clock, deadline);
}

PROF_INTERPOSED int pthread_rwlock_unlock(pthread_rwlock_t *lock)
{
    if (prof_lock_may_have_waiters(lock))
        prof_waiters_note_release(lock);
    return PROF_NEXT(pthread_rwlock_unlock)(lock);
}

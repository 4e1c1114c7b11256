#include "record/store/lock.h"

#include "segment/ticks.h"

#include <pthread.h>
#include <signal.h>

#define MAX_WAIT_FOR_FORK_NS 100000000
#define RETRY_NS 100000

typedef struct {
    sigset_t signals;
    int cancel_state;
} Interruptions;

static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static unsigned nesting;
static Interruptions held_by_owner;
static bool is_changing_inherited_state;

/* Held from before a fork until after it. It is an error-checking mutex, so that a fork in a signal
 * handler that has interrupted a fork is noticed, and does not deadlock. */
static pthread_mutex_t fork_mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static bool is_forking; /* this and `forker` need `mutex` */
static pthread_t forker;

static Interruptions hold_interruptions(void)
{
    Interruptions held;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &held.signals);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &held.cancel_state);
    return held;
}

void prof_lock(void)
{
    Interruptions held = hold_interruptions();
    pthread_mutex_lock(&mutex);
    if (nesting++ == 0)
        held_by_owner = held;
}

void prof_unlock(void)
{
    if (--nesting > 0) {
        pthread_mutex_unlock(&mutex);
        return;
    }
    prof_publish(is_changing_inherited_state, false);
    Interruptions held = held_by_owner;
    pthread_mutex_unlock(&mutex);
    pthread_setcancelstate(held.cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &held.signals, NULL);
}

void prof_lock_between_forks(void)
{
    uint64_t deadline = prof_read_clock(CLOCK_MONOTONIC) + MAX_WAIT_FOR_FORK_NS;
    for (prof_lock(); nesting == 1 && is_forking && !pthread_equal(forker, pthread_self()) &&
                      prof_read_clock(CLOCK_MONOTONIC) < deadline;
         prof_lock()) {
        prof_unlock();
        prof_nap(RETRY_NS);
    }
    prof_store(is_changing_inherited_state, true);
    prof_fence_before_overwrite();
}

static void set_forking(bool value)
{
    prof_lock();
    is_forking = value;
    forker = pthread_self();
    prof_unlock();
}

bool prof_lock_announce_fork(void)
{
    if (pthread_mutex_lock(&fork_mutex) != 0)
        return false;
    set_forking(true);
    return true;
}

void prof_lock_end_fork_in_parent(void)
{
    set_forking(false);
    pthread_mutex_unlock(&fork_mutex);
}

bool prof_lock_end_fork_in_child(void)
{
    bool is_whole = !prof_exchange(is_changing_inherited_state, false);
    /* The threads that held the mutexes are not in this process. */
    mutex = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    fork_mutex = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    nesting = 0;
    is_forking = false;
    return is_whole;
}

#include "record/lock.h"

#include <pthread.h>
#include <signal.h>

static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static unsigned nesting;
static sigset_t holder_signals;
static int holder_cancel_state;

void prof_lock(void)
{
    sigset_t all, signals;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &signals);
    pthread_mutex_lock(&mutex);
    if (nesting++ == 0) {
        holder_signals = signals;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &holder_cancel_state);
    }
}

void prof_unlock(void)
{
    if (--nesting > 0) {
        pthread_mutex_unlock(&mutex);
        return;
    }
    sigset_t signals = holder_signals;
    int cancel_state = holder_cancel_state;
    pthread_mutex_unlock(&mutex);
    pthread_setcancelstate(cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
}

void prof_unlock_in_child(void)
{
    /* The child's thread has a new id, so the old mutex does not know it as its owner. */
    mutex = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    pthread_mutex_lock(&mutex);
    prof_unlock();
}

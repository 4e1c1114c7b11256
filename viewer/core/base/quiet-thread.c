#include "core/base/quiet-thread.h"

#include <pthread.h>
#include <signal.h>

GThread *prof_quiet_thread_new(const char *name, GThreadFunc function, gpointer data)
{
    /* It needs SIGBUS to survive a truncated segment. */
    sigset_t blocked, previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGSEGV);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    GThread *thread = g_thread_new(name, function, data);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return thread;
}

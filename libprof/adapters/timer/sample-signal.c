#include "adapters/timer/sample-signal.h"

#include "adapters/timer/wrap.h"

#include <errno.h>
#include <pthread.h>
#include <stddef.h>

PROF_DEFINE_NEXT(sigaction)
PROF_DEFINE_NEXT(signal)
PROF_DEFINE_NEXT(sigprocmask)
PROF_DEFINE_NEXT(pthread_sigmask)

static void (*on_own_timer)(const ucontext_t *context);
static void *own_tag;

/* A handler may be reading one while the host sets the other. */
static struct sigaction host_actions[2];
static unsigned host_action_number;

static const struct sigaction *host_action(void)
{
    return &host_actions[prof_acquire(host_action_number) % 2];
}

static bool is_handler(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    const struct sigaction *host = host_action();
    if (info->si_code == SI_TIMER && info->si_value.sival_ptr == own_tag) {
        int saved_errno = errno;
        on_own_timer(context);
        errno = saved_errno;
    } else if (is_handler(host) && host->sa_flags & SA_SIGINFO) {
        host->sa_sigaction(number, info, context);
    } else if (is_handler(host)) {
        host->sa_handler(number);
    }
}

/* With no handler of the host's, all signals wait for ours, so that none jumps out of it. */
static int install(const struct sigaction *host, struct sigaction *old)
{
    struct sigaction own = {.sa_sigaction = on_signal, .sa_flags = SA_RESTART | SA_ONSTACK};
    sigfillset(&own.sa_mask);
    if (is_handler(host)) {
        own.sa_mask = host->sa_mask;
        own.sa_flags = host->sa_flags & (SA_RESTART | SA_ONSTACK);
    }
    own.sa_flags |= SA_SIGINFO;
    return next_sigaction()(PROF_SAMPLE_SIGNAL, &own, old);
}

/* Looked up now, since a signal handler may be the first to need them. */
__attribute__((constructor)) static void find_next_functions(void)
{
    next_sigaction();
    next_signal();
    next_sigprocmask();
    next_pthread_sigmask();
}

bool prof_sample_signal_install(void (*on_timer)(const ucontext_t *context), void *tag)
{
    own_tag = tag;
    if (next_sigaction()(PROF_SAMPLE_SIGNAL, NULL, host_actions) != 0)
        return false;
    prof_publish(on_own_timer, on_timer);
    return install(host_actions, NULL) == 0;
}

static bool is_ours(int number)
{
    return number == PROF_SAMPLE_SIGNAL && prof_acquire(on_own_timer);
}

/* A host with a handler may depend on the signal being blocked. */
static bool must_stay_unblocked(void)
{
    return is_ours(PROF_SAMPLE_SIGNAL) && !is_handler(host_action());
}

void prof_sample_signal_unblock(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, PROF_SAMPLE_SIGNAL);
    if (must_stay_unblocked())
        next_pthread_sigmask()(SIG_UNBLOCK, &set, NULL);
}

/* The C library's headers give the parameters reserved names. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

PROF_WRAPPER int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (!is_ours(number))
        return next_sigaction()(number, action, old);
    struct sigaction before = *host_action();
    if (action) {
        unsigned next = prof_load(host_action_number) + 1;
        host_actions[next % 2] = *action;
        prof_publish(host_action_number, next);
        install(host_action(), NULL);
    }
    if (old)
        *old = before;
    return 0;
}

PROF_WRAPPER sighandler_t signal(int number, sighandler_t handler)
{
    if (!is_ours(number))
        return next_signal()(number, handler);
    struct sigaction old;
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, &old);
    return old.sa_handler;
}

/* Blocked, the signal would bring no samples. It would also stay pending, and then end a sigwait()
 * or interrupt a ppoll(). */
static const sigset_t *without_ours(int how, const sigset_t *set, sigset_t *copy)
{
    if (!set || how == SIG_UNBLOCK || !must_stay_unblocked())
        return set;
    *copy = *set;
    sigdelset(copy, PROF_SAMPLE_SIGNAL);
    return copy;
}

PROF_WRAPPER int sigprocmask(int how, const sigset_t *set, sigset_t *old)
{
    sigset_t copy;
    return next_sigprocmask()(how, without_ours(how, set, &copy), old);
}

PROF_WRAPPER int pthread_sigmask(int how, const sigset_t *set, sigset_t *old)
{
    sigset_t copy;
    return next_pthread_sigmask()(how, without_ours(how, set, &copy), old);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

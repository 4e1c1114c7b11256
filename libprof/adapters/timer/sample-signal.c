#include "adapters/timer/sample-signal.h"

#include "adapters/preload/next.h"
#include "adapters/preload/recorder.h"

#include <errno.h>
#include <pthread.h>
#include <stddef.h>
#include <sys/auxv.h>

/* What our handler needs, beside the registers that the kernel saves. */
#define HANDLER_STACK_BYTES 4096

PROF_HAS_NEXT(sigaction);
PROF_HAS_NEXT(signal);
PROF_HAS_NEXT(__sysv_signal);
PROF_HAS_NEXT(sigaltstack);
PROF_HAS_NEXT(sigprocmask);
PROF_HAS_NEXT(pthread_sigmask);

static void (*on_own_timer)(const ucontext_t *context);
static void (*on_own_mask)(bool is_open);
static void *own_tag;
static bool has_small_signal_stack;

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
    if (info->si_code == SI_TIMER && info->si_value.sival_ptr == own_tag) {
        int saved_errno = errno;
        on_own_timer(context);
        errno = saved_errno;
        return;
    }
    struct sigaction host = *host_action();
    if (!is_handler(&host))
        return;
    if (host.sa_flags & SA_RESETHAND)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (host.sa_flags & SA_SIGINFO)
        host.sa_sigaction(number, info, context);
    else
        host.sa_handler(number);
}

/* With no handler of the host's, all signals wait for ours, so that none jumps out of it. */
static int install(void)
{
    const struct sigaction *host = host_action();
    struct sigaction own = {.sa_sigaction = on_signal,
                            .sa_flags =
                                SA_RESTART | (prof_load(has_small_signal_stack) ? 0 : SA_ONSTACK)};
    sigfillset(&own.sa_mask);
    if (is_handler(host)) {
        own.sa_mask = host->sa_mask;
        own.sa_flags = host->sa_flags & (SA_RESTART | SA_ONSTACK);
    }
    own.sa_flags |= SA_SIGINFO;
    return PROF_NEXT(sigaction)(PROF_SAMPLE_SIGNAL, &own, NULL);
}

/* Looked up now, since a signal handler may be the first to need them. */
__attribute__((constructor)) static void find_next_functions(void)
{
    (void)PROF_NEXT(sigaction);
    (void)PROF_NEXT(signal);
    (void)PROF_NEXT(__sysv_signal);
    (void)PROF_NEXT(sigaltstack);
    (void)PROF_NEXT(sigprocmask);
    (void)PROF_NEXT(pthread_sigmask);
}

bool prof_sample_signal_install(void (*on_timer)(const ucontext_t *context),
                                void (*on_mask)(bool is_open), void *tag)
{
    on_own_mask = on_mask;
    own_tag = tag;
    if (PROF_NEXT(sigaction)(PROF_SAMPLE_SIGNAL, NULL, host_actions) != 0)
        return false;
    prof_publish(on_own_timer, on_timer);
    return install() == 0;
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

static void report_mask(void)
{
    sigset_t blocked;
    PROF_NEXT(pthread_sigmask)(SIG_BLOCK, NULL, &blocked);
    on_own_mask(!sigismember(&blocked, PROF_SAMPLE_SIGNAL));
}

void prof_sample_signal_start_thread(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, PROF_SAMPLE_SIGNAL);
    if (must_stay_unblocked())
        PROF_NEXT(pthread_sigmask)(SIG_UNBLOCK, &set, NULL);
    report_mask();
}

PROF_INTERPOSED int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (!is_ours(number))
        return PROF_NEXT(sigaction)(number, action, old);
    struct sigaction before = *host_action();
    if (action) {
        unsigned next = prof_load(host_action_number) + 1;
        host_actions[next % 2] = *action;
        prof_publish(host_action_number, next);
        install();
    }
    if (old)
        *old = before;
    return 0;
}

static sighandler_t set_handler(sighandler_t handler, int flags)
{
    struct sigaction old;
    sigaction(PROF_SAMPLE_SIGNAL, &(struct sigaction){.sa_handler = handler, .sa_flags = flags},
              &old);
    return old.sa_handler;
}

PROF_INTERPOSED sighandler_t signal(int number, sighandler_t handler)
{
    return is_ours(number) ? set_handler(handler, SA_RESTART) : PROF_NEXT(signal)(number, handler);
}

/* What signal() is in a program that is compiled as strict C. */
PROF_INTERPOSED sighandler_t __sysv_signal(int number, sighandler_t handler)
{
    return is_ours(number) ? set_handler(handler, (int)SA_RESETHAND)
                           : PROF_NEXT(__sysv_signal)(number, handler);
}

/* A stack that is too small for any signal does no harm until one arrives on it. */
PROF_INTERPOSED int sigaltstack(const stack_t *stack, stack_t *old)
{
    int saved_errno = errno;
    if (is_ours(PROF_SAMPLE_SIGNAL) && stack && !(stack->ss_flags & SS_DISABLE) &&
        stack->ss_size < getauxval(AT_MINSIGSTKSZ) + HANDLER_STACK_BYTES) {
        prof_store(has_small_signal_stack, true);
        install();
    }
    errno = saved_errno;
    return PROF_NEXT(sigaltstack)(stack, old);
}

/* Blocked, the signal would bring no samples. */
static const sigset_t *without_ours(int how, const sigset_t *set, sigset_t *copy)
{
    if (!set || how == SIG_UNBLOCK || !must_stay_unblocked())
        return set;
    *copy = *set;
    sigdelset(copy, PROF_SAMPLE_SIGNAL);
    return copy;
}

/* The timer stops before the signal is blocked, and starts after it is let through. */
static int change_mask(int (*next)(int, const sigset_t *, sigset_t *), int how, const sigset_t *set,
                       sigset_t *old)
{
    sigset_t copy;
    if (!set || !is_ours(PROF_SAMPLE_SIGNAL))
        return next(how, set, old);
    set = without_ours(how, set, &copy);
    bool has_ours = sigismember(set, PROF_SAMPLE_SIGNAL) == 1;
    bool blocks = has_ours && (how == SIG_BLOCK || how == SIG_SETMASK);
    bool unblocks = has_ours ? how == SIG_UNBLOCK : how == SIG_SETMASK;
    if (blocks)
        on_own_mask(false);
    int result = next(how, set, old);
    if (unblocks && result == 0)
        on_own_mask(true);
    return result;
}

PROF_INTERPOSED int sigprocmask(int how, const sigset_t *set, sigset_t *old)
{
    return change_mask(PROF_NEXT(sigprocmask), how, set, old);
}

PROF_INTERPOSED int pthread_sigmask(int how, const sigset_t *set, sigset_t *old)
{
    return change_mask(PROF_NEXT(pthread_sigmask), how, set, old);
}

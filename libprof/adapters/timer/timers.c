/* libprof-timer: gives each thread a timer on its own CPU time, whose signal takes a sample. The
 * kernel sends that only on the way back to user code, so it interrupts no system call. */
#include "adapters/timer/sample-signal.h"
#include "adapters/timer/slots.h"
#include "adapters/timer/wrap.h"
#include "segment/ticks.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

PROF_DEFINE_NEXT(pthread_create)
PROF_DEFINE_NEXT(dlclose)

typedef struct {
    int timer;
    bool has_timer, has_sample;
    uint64_t cpu_time; /* at its last sample */
} Thread;

static _Thread_local Thread thread __attribute__((tls_model("initial-exec")));

static pthread_once_t start_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static uint64_t period; /* 0 if there is no sampling */
static uint64_t kernel_tick;

static void stop_timer(void *unused)
{
    (void)unused;
    if (prof_exchange(thread.has_timer, false))
        syscall(SYS_timer_delete, thread.timer);
}

/* The kernel looks at CPU timers only at its ticks. The first is due at once and stands for a whole
 * tick, so that threads which are shorter than one get their share on average. */
static void take_sample(const ucontext_t *context)
{
    if (prof_slots_are_closed()) {
        stop_timer(NULL);
        return;
    }
    uint64_t now = prof_read_clock(CLOCK_THREAD_CPUTIME_ID), ns = now - thread.cpu_time;
    prof_slots_send_sample(context, thread.has_sample || ns > kernel_tick ? ns : kernel_tick);
    thread.cpu_time = now;
    thread.has_sample = true;
}

static void start_timer(void)
{
    int saved_errno = errno;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = PROF_SAMPLE_SIGNAL,
                             .sigev_value.sival_ptr = &period};
    event._sigev_un._tid = gettid();
    thread = (Thread){.cpu_time = prof_read_clock(CLOCK_THREAD_CPUTIME_ID)};
    thread.has_timer =
        syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &thread.timer) == 0;
    if (thread.has_timer) {
        pthread_setspecific(exit_key, &thread);
        prof_sample_signal_unblock();
        struct itimerspec times = {.it_interval.tv_nsec = (long)period, .it_value.tv_nsec = 1};
        syscall(SYS_timer_settime, thread.timer, 0, &times, NULL);
    }
    errno = saved_errno;
}

/* A child has none of its parent's timers. */
static void start_process(void)
{
    prof_slots_start_process();
    start_timer();
}

static void start_sampling(void)
{
    int saved_errno = errno;
    struct timespec tick = {0};
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    kernel_tick = (uint64_t)tick.tv_nsec;
    uint64_t wanted = prof_slots_open();
    if (wanted && pthread_key_create(&exit_key, stop_timer) == 0 &&
        prof_sample_signal_install(take_sample, &period)) {
        period = wanted;
        pthread_atfork(NULL, NULL, start_process);
        start_process();
    }
    errno = saved_errno;
}

__attribute__((constructor)) static void start(void)
{
    pthread_once(&start_once, start_sampling);
}

__attribute__((destructor)) static void end(void)
{
    if (period)
        prof_slots_send_exit();
}

typedef struct {
    void *(*function)(void *);
    void *argument;
} Start;

static void *run_thread(void *data)
{
    Start given = *(Start *)data;
    free(data);
    start_timer();
    return given.function(given.argument);
}

/* The C library's headers give the parameters reserved names. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

PROF_WRAPPER int pthread_create(pthread_t *id, const pthread_attr_t *attributes,
                                void *(*function)(void *), void *argument)
{
    start();
    Start *given = period ? malloc(sizeof *given) : NULL;
    if (!given)
        return next_pthread_create()(id, attributes, function, argument);
    *given = (Start){function, argument};
    int error = next_pthread_create()(id, attributes, run_thread, given);
    if (error)
        free(given);
    return error;
}

PROF_WRAPPER int dlclose(void *library)
{
    int saved_errno = errno;
    if (period)
        prof_slots_send_maps();
    errno = saved_errno;
    return next_dlclose()(library);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* libprof-timer: gives each thread a timer on its own CPU time, whose signal takes a sample. The
 * kernel sends that only on the way back to user code, so it interrupts no system call. */
#include "adapters/preload/next.h"
#include "adapters/preload/recorder.h"
#include "adapters/timer/sample-signal.h"
#include "adapters/timer/slots.h"
#include "segment/ticks.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

PROF_HAS_NEXT(pthread_create);
PROF_HAS_NEXT(dlclose);

/* The kernel looks at CPU timers only at its ticks. This clock of the calling thread counts just
 * the ticks that find it running, so each has the same weight. The exact clock would give a sample
 * the work of short bursts that no tick saw. The id is the kernel's for CPUCLOCK_PROF. */
#define THREAD_TICK_CLOCK ((clockid_t)-4)

typedef struct {
    int timer;
    bool has_timer, is_armed;
    uint64_t cpu_time; /* at its last sample */
} Thread;

static PROF_THREAD_LOCAL Thread thread;

static pthread_once_t start_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static uint64_t period; /* 0 if there is no sampling */

static void stop_timer(void *unused)
{
    (void)unused;
    if (prof_exchange(thread.has_timer, false))
        syscall(SYS_timer_delete, thread.timer);
}

static void take_sample(const ucontext_t *context)
{
    if (prof_slots_are_closed()) {
        stop_timer(NULL);
        return;
    }
    uint64_t now = prof_read_clock(THREAD_TICK_CLOCK);
    if (now > thread.cpu_time)
        prof_slots_send_sample(context, now - thread.cpu_time);
    thread.cpu_time = now;
}

/* While the signal is blocked it would stay pending, and then interrupt a ppoll(). The first is due
 * at once, so that threads which are shorter than a tick get their share on average. */
static void arm_timer(bool is_armed)
{
    if (!thread.has_timer || thread.is_armed == is_armed)
        return;
    int saved_errno = errno;
    thread.is_armed = is_armed;
    thread.cpu_time = prof_read_clock(THREAD_TICK_CLOCK);
    struct itimerspec times = {.it_interval.tv_nsec = (long)period, .it_value.tv_nsec = is_armed};
    syscall(SYS_timer_settime, thread.timer, 0, &times, NULL);
    errno = saved_errno;
}

static void start_timer(void)
{
    int saved_errno = errno;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = PROF_SAMPLE_SIGNAL,
                             .sigev_value.sival_ptr = &period};
    event._sigev_un._tid = gettid();
    thread = (Thread){0};
    thread.has_timer = syscall(SYS_timer_create, THREAD_TICK_CLOCK, &event, &thread.timer) == 0;
    if (thread.has_timer) {
        pthread_setspecific(exit_key, &thread);
        prof_sample_signal_start_thread();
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
    uint64_t wanted = prof_slots_open();
    if (wanted && pthread_key_create(&exit_key, stop_timer) == 0 &&
        prof_sample_signal_install(take_sample, arm_timer, &period)) {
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

PROF_INTERPOSED int pthread_create(pthread_t *id, const pthread_attr_t *attributes,
                                   void *(*function)(void *), void *argument)
{
    start();
    Start *given = period ? malloc(sizeof *given) : NULL;
    if (!given)
        return PROF_NEXT(pthread_create)(id, attributes, function, argument);
    *given = (Start){function, argument};
    int error = PROF_NEXT(pthread_create)(id, attributes, run_thread, given);
    if (error)
        free(given);
    return error;
}

PROF_INTERPOSED int dlclose(void *library)
{
    int saved_errno = errno;
    if (period)
        prof_slots_send_maps();
    errno = saved_errno;
    return PROF_NEXT(dlclose)(library);
}

#include "opencl/collector.h"

#include "base/atomics.h"
#include "base/tsan.h"
#include "opencl/busy-time.h"
#include "opencl/command-pool.h"
#include "opencl/devices.h"
#include "opencl/iteration-sums.h"
#include "opencl/late-names.h"
#include "opencl/pending.h"
#include "segment/ticks.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_PENDING (UINT32_C(1) << 18)
#define POLL_NS UINT64_C(10000000)
#define MAX_POLL_NS UINT64_C(50000000)

/* The polling thread must not keep a process alive whose main() has ended with pthread_exit(). So
 * it ends after this long without work, and checks as often whether it is the last thread. */
#define IDLE_EXIT_NS PROF_NS_PER_SECOND

/* Some drivers slow down when thousands of events are held, so this many wake the thread early. */
#define WAKE_THRESHOLD 1024

/* The host's threads never wait long for collect_lock. Its holder is inside the driver, which may
 * be running a callback that waits for them. */
#define MAX_CALL_WAIT_NS UINT64_C(20000000)
#define MAX_SAVE_WAIT_NS PROF_NS_PER_SECOND

/* Held by the one thread that collects. An error-checking mutex, so that a callback or signal
 * handler that comes back in fails to lock it, and does not deadlock. */
static pthread_mutex_t collect_lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

static sem_t wake_up, last_collection_done;
static bool is_set_up, has_thread, is_asleep, has_stopped;

/* When this thread last came back from an enqueue or a wait. */
static _Thread_local uint64_t returned_at;

/* gcc's ThreadSanitizer knows only the waits that go by the time of day, which can jump. */
static struct timespec deadline_in(uint64_t ns)
{
    uint64_t due = prof_read_clock(prof_host_has_tsan() ? CLOCK_REALTIME : CLOCK_MONOTONIC) + ns;
    return (struct timespec){(time_t)(due / PROF_NS_PER_SECOND), (long)(due % PROF_NS_PER_SECOND)};
}

static bool lock_within(uint64_t ns)
{
    if (pthread_mutex_trylock(&collect_lock) == 0)
        return true;
    struct timespec deadline = deadline_in(ns);
    if (prof_host_has_tsan())
        return pthread_mutex_timedlock(&collect_lock, &deadline) == 0;
    return pthread_mutex_clocklock(&collect_lock, CLOCK_MONOTONIC, &deadline) == 0;
}

static bool wait_with_timeout(sem_t *semaphore, uint64_t ns)
{
    struct timespec deadline = deadline_in(ns);
    while (prof_host_has_tsan() ? sem_timedwait(semaphore, &deadline)
                                : sem_clockwait(semaphore, CLOCK_MONOTONIC, &deadline))
        if (errno != EINTR)
            return false;
    return true;
}

static void flush_names(void)
{
    prof_late_names_record(true);
    prof_late_names_rename();
}

void prof_collector_collect(cl_context context)
{
    int saved_errno = errno;
    if (prof_acquire(is_set_up) && lock_within(MAX_CALL_WAIT_NS)) {
        prof_pending_collect((ProfCollectRequest){PROF_COLLECT_ON_HOST, context});
        prof_late_names_record(false);
        prof_busy_time_record(false);
        returned_at = prof_private_now();
        pthread_mutex_unlock(&collect_lock);
    }
    errno = saved_errno;
}

static void collect_all(bool asks_driver)
{
    if (!lock_within(MAX_SAVE_WAIT_NS))
        return;
    if (asks_driver)
        prof_pending_collect((ProfCollectRequest){.scope = PROF_COLLECT_ALL});
    flush_names();
    prof_busy_time_record(false);
    pthread_mutex_unlock(&collect_lock);
}

static void collect_for_snapshot(void)
{
    collect_all(!prof_load(has_stopped));
}

/* If the lock is stuck, readers still count the pending commands, but without their names. */
static void end_with_the_run(void)
{
    prof_store(has_stopped, true);
    if (!lock_within(MAX_CALL_WAIT_NS))
        return;
    flush_names();
    prof_busy_time_record(true);
    prof_pending_count_as_lost();
    pthread_mutex_unlock(&collect_lock);
}

/* Returns whether there is nothing left to poll. */
static bool poll_once(void)
{
    pthread_mutex_lock(&collect_lock);
    prof_pending_collect((ProfCollectRequest){.scope = PROF_COLLECT_POLLING});
    prof_late_names_record(false);
    prof_late_names_rename();
    prof_busy_time_record(false);
    prof_store(is_asleep, true);
    prof_fence_before_check();
    bool is_idle = prof_pending_is_empty() && !prof_late_names_have_work();
    pthread_mutex_unlock(&collect_lock);
    return is_idle;
}

/* A main thread that has exited stays in the count of threads, as a zombie. */
static bool is_last_thread(void)
{
    char status[2048] = "";
    int fd = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool is_last = read(fd, status, sizeof status - 1) > 0 && strstr(status, "\nState:\tZ") &&
                   strstr(status, "\nThreads:\t2\n");
    close(fd);
    return is_last;
}

/* Returns whether the polling thread may exit. False if work came in just then, and it is to go
 * on. */
static bool try_to_exit_thread(void)
{
    prof_store(has_thread, false);
    prof_fence_before_check();
    bool is_needed = !prof_load(is_asleep) || prof_load(has_stopped);
    return !is_needed || prof_exchange(has_thread, true);
}

static void *poll_commands(void *unused)
{
    pthread_setname_np(pthread_self(), "libprof-opencl");
    uint64_t interval_ns = POLL_NS, checked_at = prof_read_clock(CLOCK_MONOTONIC);
    while (!prof_load(has_stopped)) {
        wait_with_timeout(&wake_up, interval_ns);
        if (prof_load(has_stopped))
            break;
        uint64_t start = prof_read_clock(CLOCK_MONOTONIC);
        bool is_idle = poll_once();
        interval_ns = POLL_NS + 4 * (prof_read_clock(CLOCK_MONOTONIC) - start);
        interval_ns = interval_ns < MAX_POLL_NS ? interval_ns : MAX_POLL_NS;
        if (is_idle && !wait_with_timeout(&wake_up, IDLE_EXIT_NS) && try_to_exit_thread())
            return unused;
        if (start - checked_at > IDLE_EXIT_NS) {
            if (!is_idle && is_last_thread() && try_to_exit_thread())
                return unused;
            checked_at = start;
        }
        prof_store(is_asleep, false);
    }
    collect_all(true);
    sem_post(&last_collection_done);
    return unused;
}

/* This never waits for the device: drivers crash when exit is held up while they work. And exit()
 * may come from a signal handler that interrupted the driver with a lock held, so the last
 * collection is left to the polling thread, and the wait for it is bounded. */
void prof_collector_stop(void)
{
    bool had_stopped = prof_exchange(has_stopped, true);
    prof_fence_before_check();
    if (had_stopped || !prof_load(has_thread))
        return;
    sem_post(&wake_up);
    wait_with_timeout(&last_collection_done, MAX_SAVE_WAIT_NS);
}

static void forget_in_child(void)
{
    collect_lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    sem_init(&wake_up, 0, 0);
    has_thread = is_asleep = false;
    prof_pending_forget();
    prof_busy_time_forget();
    prof_iteration_sums_forget();
    prof_late_names_forget();
    prof_devices_forget();
    prof_command_pool_forget();
}

static void ensure_polling(void);

static void end_iteration(void)
{
    int saved_errno = errno;
    if (pthread_mutex_trylock(&collect_lock) == 0) {
        prof_pending_take_incoming();
        pthread_mutex_unlock(&collect_lock);
    } else {
        ensure_polling();
    }
    errno = saved_errno;
}

static void set_up(void)
{
    static ProfCollector collector = {
        .collect = collect_for_snapshot, .end_iteration = end_iteration, .end = end_with_the_run};
    sem_init(&wake_up, 0, 0);
    sem_init(&last_collection_done, 0, 0);
    collector.code = prof_own_code();
    prof_private_add_collector(&collector);
    pthread_atfork(NULL, NULL, forget_in_child);
    /* Registered after the driver was loaded, so it runs before the driver's own clean-up. */
    atexit(prof_collector_stop);
    prof_publish(is_set_up, true);
}

static void start_thread(void)
{
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_t thread;
    if (pthread_create(&thread, NULL, poll_commands, NULL) == 0)
        pthread_detach(thread);
    else
        prof_store(has_thread, false);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

static void ensure_polling(void)
{
    prof_fence_before_check();
    if (prof_load(is_asleep) && prof_exchange(is_asleep, false)) {
        sem_post(&wake_up);
        prof_fence_before_check();
    }
    if (!prof_load(has_thread) && !prof_load(has_stopped) && !prof_exchange(has_thread, true))
        start_thread();
}

void prof_collector_add(const ProfCommand *command)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);

    uint32_t pending = prof_private_count_pending(1);
    ProfCommand *copy = pending <= MAX_PENDING ? prof_command_pool_alloc() : NULL;
    if (!copy) {
        prof_private_count_pending(-1);
        prof_busy_time_give_up(command);
        prof_private_count_loss(PROF_LOSS_DEVICE_TOO_MANY, command->record.name);
        prof_driver.clReleaseEvent(command->event);
        return;
    }
    *copy = *command;
    prof_busy_time_expect(copy);
    prof_busy_time_mark_host(copy, returned_at);
    returned_at = copy->after_call;
    copy->record.generation = prof_private_generation();
    copy->record.iteration = prof_private_iteration();
    if (copy->may_be_named)
        prof_late_names_open(copy);
    prof_pending_add(copy);
    ensure_polling();

    /* Powers of two, so that a long backlog is not gone over again for every small addition. */
    if (pending >= WAKE_THRESHOLD && (pending & (pending - 1)) == 0)
        sem_post(&wake_up);
    /* Nobody polls what the host's later exit handlers enqueue, nor a driver that is not
     * thread-safe. */
    if (prof_load(has_stopped) || !command->queue.is_thread_safe)
        prof_collector_collect(command->queue.context);
}

bool prof_collector_name(cl_event event, ProfRef name)
{
    bool was_open = prof_late_names_give(event, name);
    if (!was_open || !prof_acquire(is_set_up))
        return was_open;
    /* Record at once, so that a crash cannot lose what the program has waited for and named. */
    if (prof_late_names_have_closed() && lock_within(MAX_CALL_WAIT_NS)) {
        prof_late_names_record(false);
        pthread_mutex_unlock(&collect_lock);
    }
    ensure_polling();
    return true;
}

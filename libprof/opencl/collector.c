#include "opencl/collector.h"

#include "segment/atomics.h"
#include "segment/ticks.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define MOST_HELD (UINT64_C(1) << 18)
#define POLL_NS UINT64_C(10000000)
#define LONGEST_POLL_NS UINT64_C(50000000)

/* Some drivers slow down when thousands of events are held, so this many wake the thread early. */
#define HURRY_AFTER 1024

#define LONGEST_EXIT_WAIT_NS PROF_NS_PER_SECOND

/* `held` is one list. Enqueuing threads append under `list_lock`, which is never held across a
 * driver call. Whoever has `harvest_lock` works through the entries that were there when it
 * began, and takes `list_lock` only to close the gap that the finished ones leave. */
static pthread_mutex_t harvest_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static ProfCommand *held;
static size_t held_count;
static size_t added_since_harvest;

static sem_t wake_up, last_harvest_done;
static bool has_thread;
static bool has_exited;

static void harvest_locked(void)
{
    pthread_mutex_lock(&list_lock);
    size_t count = held_count;
    added_since_harvest = 0;
    pthread_mutex_unlock(&list_lock);

    /* The whole list, since queues and out-of-order commands overtake each other. */
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!prof_command_try_to_finish(&held[i]))
            held[kept++] = held[i];
    if (kept == count)
        return;

    pthread_mutex_lock(&list_lock);
    memmove(held + kept, held + count, (held_count - count) * sizeof *held);
    prof_store(held_count, held_count - (count - kept));
    pthread_mutex_unlock(&list_lock);
}

static void harvest(void)
{
    if (prof_load(has_exited))
        return;
    pthread_mutex_lock(&harvest_lock);
    harvest_locked();
    pthread_mutex_unlock(&harvest_lock);
}

/* It never waits for the device: drivers crash when exit is held up while they work. */
static void harvest_for_the_last_time(void)
{
    pthread_mutex_lock(&harvest_lock);
    harvest_locked();
    pthread_mutex_lock(&list_lock);
    for (size_t i = 0; i < held_count; i++)
        prof_private_count_loss(PROF_LOSS_CL_PENDING, &held[i].origin);
    prof_store(held_count, 0);
    pthread_mutex_unlock(&list_lock);
    pthread_mutex_unlock(&harvest_lock);
}

static bool wait_at_most(sem_t *semaphore, uint64_t ns)
{
    uint64_t due = prof_read_clock(CLOCK_MONOTONIC) + ns;
    struct timespec deadline = {(time_t)(due / PROF_NS_PER_SECOND),
                                (long)(due % PROF_NS_PER_SECOND)};
    while (sem_clockwait(semaphore, CLOCK_MONOTONIC, &deadline) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

static void *poll_commands(void *unused)
{
    pthread_setname_np(pthread_self(), "libprof-opencl");
    for (uint64_t pause_ns = POLL_NS; !prof_load(has_exited);) {
        if (prof_load(held_count) == 0) {
            sem_wait(&wake_up);
            continue;
        }
        wait_at_most(&wake_up, pause_ns);
        uint64_t start = prof_read_clock(CLOCK_MONOTONIC);
        harvest();
        pause_ns = POLL_NS + 4 * (prof_read_clock(CLOCK_MONOTONIC) - start);
        pause_ns = pause_ns < LONGEST_POLL_NS ? pause_ns : LONGEST_POLL_NS;
    }
    harvest_for_the_last_time();
    sem_post(&last_harvest_done);
    return unused;
}

/* exit() may come from a signal handler that interrupted the driver, or us, with a lock held.
 * So the work is left to our thread, and the wait for it is bounded. */
static void collect_at_exit(void)
{
    prof_store(has_exited, true);
    if (prof_load(held_count) == 0)
        return;
    if (!prof_load(has_thread)) {
        harvest_for_the_last_time();
        return;
    }
    sem_post(&wake_up);
    if (!wait_at_most(&last_harvest_done, LONGEST_EXIT_WAIT_NS))
        prof_private_count_loss(PROF_LOSS_CL_PENDING, &(ProfCommandOrigin){0});
}

static void forget_in_child(void)
{
    harvest_lock = list_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    sem_init(&wake_up, 0, 0);
    held_count = 0;
    has_thread = false;
    prof_command_forget_devices();
}

static void set_up(void)
{
    /* Pages are only used as the list grows into them. */
    void *memory = mmap(NULL, MOST_HELD * sizeof *held, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    held = memory == MAP_FAILED ? NULL : memory;
    sem_init(&wake_up, 0, 0);
    sem_init(&last_harvest_done, 0, 0);
    prof_private_set_collector(harvest);
    pthread_atfork(NULL, NULL, forget_in_child);
    /* Registered after the driver was loaded, so it runs before the driver's own clean-up. */
    atexit(collect_at_exit);
}

static bool start_thread(void)
{
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, poll_commands, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (started)
        pthread_detach(thread);
    return started;
}

/* From one of the host's later exit handlers, when nobody polls any more. */
static void finish_now(const ProfCommand *command)
{
    bool locked = pthread_mutex_trylock(&harvest_lock) == 0;
    if (!locked || !prof_command_try_to_finish(command))
        prof_command_give_up(command, PROF_LOSS_CL_PENDING);
    if (locked)
        pthread_mutex_unlock(&harvest_lock);
}

static bool hold(const ProfCommand *command)
{
    pthread_mutex_lock(&list_lock);
    bool has_room = held && held_count < MOST_HELD;
    if (has_room) {
        held[held_count] = *command;
        prof_store(held_count, held_count + 1);
        if (!has_thread)
            prof_store(has_thread, start_thread());
        /* A long backlog is not gone over again for every small addition. */
        bool hurry =
            ++added_since_harvest % HURRY_AFTER == 0 && added_since_harvest >= held_count / 2;
        if (hurry || held_count == 1)
            sem_post(&wake_up);
    }
    pthread_mutex_unlock(&list_lock);
    return has_room;
}

void prof_collector_add(const ProfCommand *command)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
    if (prof_load(has_exited))
        finish_now(command);
    else if (!hold(command))
        prof_command_give_up(command, PROF_LOSS_CL_TOO_MANY);
}

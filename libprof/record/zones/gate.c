#include "record/zones/gate.h"

#include "prof.h"
#include "record/instruments/perf-events.h"
#include "record/run/run.h"
#include "record/store/clock.h"
#include "record/store/losses.h"
#include "record/thread/skipped-zones.h"
#include "record/tracks/catch-up.h"
#include "record/zones/fibers.h"
#include "record/zones/forked-zones.h"
#include "record/zones/open-zones.h"
#include "record/zones/other-threads.h"
#include "record/zones/thread-track.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/auxv.h>

/* A call that is further up the stack than this from an interrupted one may be on another stack,
 * such as a coroutine's. */
#define SAME_STACK_BYTES 16384

/* The kernel maps nothing else this close to the main thread's stack. */
#define MAIN_STACK_BYTES (64 << 20)

static pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static bool has_exit_key;

/* Recovers from a call of ours that will never finish. It may have left the track in any state, so
 * the thread takes its open zones to another track, and nobody writes to the old one again. */
static void recover(ProfSegNode *busy_gate)
{
    prof_thread.gate = busy_gate;
    prof_fence_for_signals();
    ProfTrack *old = prof_thread.track;
    prof_thread.saved_errno = errno;
    prof_thread.is_in_instrument = false;
    if (old) {
        prof_count_loss(PROF_LOSS_REENTERED, 0);
        prof_thread_abandon_track(old);
    }
    prof_gate_leave();
}

static void on_thread_exit(void *unused)
{
    (void)unused;
    /* The thread was cancelled, or a signal handler ended it, inside one of our calls. */
    if (prof_gate_is_busy(prof_thread.gate) && prof_run_has_started())
        recover(PROF_GATE_BUSY_HERE);
    if (!prof_thread.track || !prof_gate_enter(PROF_ENTER_ENDING))
        return;
    prof_fibers_switch(NULL);
    prof_open_zones_end_all();
    prof_thread.is_ending = true;
    prof_gate_leave();
}

static void create_exit_key(void)
{
    has_exit_key = pthread_key_create(&exit_key, on_thread_exit) == 0;
}

/* The key is made early, since only a process's first 32 keys can be set without malloc(), and a
 * thread's first zone may be in a signal handler or in the host's own malloc(). */
__attribute__((constructor)) static void ensure_exit_key(void)
{
    pthread_once(&exit_key_once, create_exit_key);
}

static bool attach(const char *name)
{
    if (!prof_thread_take_track(name))
        return false;
    ensure_exit_key();
    if (has_exit_key && !prof_thread.is_ending)
        pthread_setspecific(exit_key, prof_thread.track);
    prof_forked_zones_inherit();
    return true;
}

/* With the segment full, trying at every call would have all threads without a track queue for the
 * lock. */
static bool attach_with_backoff(const char *name)
{
    bool is_attached = (prof_thread.calls_since_attempt == 0 || name) && attach(name);
    prof_thread.calls_since_attempt = is_attached ? 0 : prof_thread.calls_since_attempt + 1;
    return is_attached;
}

/* With SS_AUTODISARM, sigaltstack() reports no signal stack inside a handler. The handler's signal
 * is blocked, though, which gives it away. */
static bool may_be_on_signal_stack(void)
{
    stack_t signal_stack = {.ss_flags = SS_ONSTACK};
    sigset_t blocked;
    if (sigaltstack(NULL, &signal_stack) != 0 || !(signal_stack.ss_flags & SS_DISABLE))
        return signal_stack.ss_flags & SS_ONSTACK;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    struct sigaction action;
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&blocked, number) == 1 && sigaction(number, NULL, &action) == 0 &&
            action.sa_flags & SA_ONSTACK)
            return true;
    return false;
}

bool prof_is_up_the_stack(uintptr_t then, uintptr_t now)
{
    uintptr_t main_stack = getauxval(AT_RANDOM); /* those bytes are at the top of the main stack */
    bool is_same_stack =
        now - then < SAME_STACK_BYTES || (now < main_stack && main_stack - then < MAIN_STACK_BYTES);
    return now > then && is_same_stack && !may_be_on_signal_stack();
}

/* Whether the call that made `gate` busy was left by a jump. Whatever runs inside a call, a signal
 * handler included, is deeper on the stack or on another stack. */
static bool was_jumped_out_of(const ProfSegNode *gate, const ProfSegNode *gate_here)
{
    return gate == gate_here || prof_is_up_the_stack(-(uintptr_t)gate, -(uintptr_t)gate_here);
}

bool prof_gate_enter_as(ProfEnterReason reason, const char *name, ProfSegNode *busy_gate)
{
    if (prof_load(prof_off_) || (prof_thread.track && !prof_run_has_started()))
        return false;
    if (prof_gate_is_busy(prof_thread.gate) && was_jumped_out_of(prof_thread.gate, busy_gate))
        recover(busy_gate);
    ProfSegNode *gate = prof_thread.gate;
    if (prof_gate_is_busy(gate)) {
        if (reason == PROF_ENTER_ADDING && !prof_thread.is_in_instrument && prof_run_start())
            prof_count_loss(PROF_LOSS_REENTERED, 0);
        return false;
    }

    prof_thread.gate = busy_gate;
    prof_fence_for_signals();
    prof_thread.saved_errno = errno;
    /* A signal handler may have opened the gate since it was read, or forked and so left a zone of
     * the parent's in it. */
    if (prof_thread.track && (prof_gate_is_open(gate) || !prof_thread.knows_zone))
        prof_thread.zone =
            prof_arena_holds(gate) ? gate : prof_open_zones_find_innermost(prof_thread.track);
    if (prof_thread.track || (prof_run_start() && attach_with_backoff(name))) {
        prof_track_catch_up(prof_thread.track);
        prof_store(prof_thread.track->token_base, prof_token_base(prof_thread.last_token));
        if (reason == PROF_ENTER_ADDING)
            prof_other_threads_catch_up();
        return true;
    }

    if (reason == PROF_ENTER_ADDING && prof_run_has_started())
        prof_count_loss(PROF_LOSS_MEMORY, 0);
    prof_gate_leave();
    return false;
}

void prof_gate_leave(void)
{
    if (prof_thread.is_ending && prof_thread.track && prof_thread.zone->depth == 0 &&
        !prof_thread.dropped && !prof_skipped_is_innermost() && !prof_thread_is_in_fiber()) {
        ProfTrack *track = prof_thread.track;
        prof_thread.track = NULL;
        prof_perf_events_close(track);
        prof_track_end(track);
    }
    bool hot = prof_thread.track && !prof_thread.dropped && !prof_thread.is_ending &&
               !prof_thread_is_in_fiber() && prof_clock_is_counter();
    ProfSegNode *gate = !hot               ? PROF_GATE_CLOSED
                        : prof_is_paused() ? PROF_GATE_PAUSED
                                           : prof_thread.zone;
    prof_thread.knows_zone = prof_thread.track && !prof_gate_is_open(gate);
    errno = prof_thread.saved_errno;
    prof_fence_for_signals();
    prof_thread.gate = gate;
}

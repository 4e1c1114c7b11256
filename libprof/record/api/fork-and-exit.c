/* The handlers for fork() and for exit. A child forgets its parent's run, and starts its own on
 * first use. At exit the run is printed or saved if that was asked for, and its file removed. */
#include "base/own-stack.h"
#include "prof.h"
#include "record/api/readout.h"
#include "record/instruments/perf-events.h"
#include "record/plugin/device-api.h"
#include "record/run/descriptions.h"
#include "record/run/run.h"
#include "record/store/clock.h"
#include "record/store/lock.h"
#include "record/store/losses.h"
#include "record/store/segment-file.h"
#include "record/store/settings.h"
#include "record/zones/forked-zones.h"
#include "record/zones/gate.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

/* For a fork in a signal handler that interrupted libprof: the interrupted call has to finish in
 * the child too, and does so in this copy of the segment. That child records nothing. */
static ProfArenaCopy scratch_segment;

static bool parent_has_run;
static bool is_forked_child;

/* How many forks are under way in signal handlers that have interrupted another fork. Their
 * children record nothing. */
static unsigned nested_forks;

static void before_fork(void)
{
    int saved_errno = errno;
    if (!prof_lock_announce_fork()) {
        nested_forks++;
        return;
    }
    parent_has_run = prof_run_has_started();
    if (parent_has_run && prof_thread.track && prof_gate_enter(PROF_ENTER_ENDING)) {
        prof_forked_zones_save();
        prof_gate_leave();
    } else if (parent_has_run && prof_gate_is_busy(prof_thread.gate)) {
        prof_count_loss(PROF_LOSS_REENTERED, 0);
        scratch_segment = prof_arena_copy();
    }
    errno = saved_errno;
}

static void after_fork_in_parent(void)
{
    if (nested_forks > 0) {
        nested_forks--;
        return;
    }
    int saved_errno = errno;
    if (scratch_segment.bytes)
        munmap(scratch_segment.bytes, scratch_segment.size);
    scratch_segment.bytes = NULL;
    prof_lock_end_fork_in_parent();
    errno = saved_errno;
}

static void forget_parents_run(void)
{
    prof_descriptions_after_fork_in_child();
    if (prof_gate_is_busy(prof_thread.gate))
        prof_thread.track = NULL; /* there was no memory for scratch_segment */
    prof_forked_zones_after_fork_in_child();
    /* If a signal handler forked in the middle of a hot begin, that begin goes on in the child. It
     * must find a hint that matches no zone. */
    ProfRef *no_hint = prof_thread.track ? &prof_thread.track->shared.root : NULL;
    prof_thread = (ProfThread){.gate = PROF_GATE_CLOSED,
                               .hint = no_hint,
                               .last_token = prof_thread.last_token,
                               .dropped = prof_thread.dropped};
    prof_run_forget();
}

static void leave_parents_run(void)
{
    prof_hot_path_close();
    prof_file_forget();
    prof_perf_events_after_fork_in_child();
    if (scratch_segment.bytes)
        prof_arena_adopt_copy(scratch_segment);
    else
        forget_parents_run();
    scratch_segment.bytes = NULL;
}

static void after_fork_in_child(void)
{
    int saved_errno = errno;
    if (!prof_lock_end_fork_in_child() || nested_forks > 0)
        prof_store(prof_off_, 1);
    prof_lock();
    is_forked_child = true;
    if (nested_forks > 0)
        nested_forks--;
    else if (parent_has_run)
        leave_parents_run();
    prof_unlock();
    errno = saved_errno;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

static void read_out(void *saved)
{
    *(bool *)saved = prof_read_out_at_exit(is_forked_child);
}

/* An ELF destructor runs after the host's exit handlers and static destructors, so their zones
 * count. The memory stays mapped for threads that are still running. */
__attribute__((destructor)) static void end_run(void)
{
    /* A child of vfork() that calls exit() shares its parent's memory, so only the pid shows it. */
    if (prof_run_is_parents() || (prof_run_has_started() && prof_header()->pid != getpid()))
        return;
    prof_run_note_exit();
    if (!prof_run_has_started())
        return;

    prof_plugins_end_run();
    uint64_t now = prof_clock_now();
    prof_clock_refine(now);
    prof_publish(prof_header()->exit_ticks, now);
    bool saved = true;
    if (prof_settings.print || *prof_settings.csv_pattern)
        prof_call_on_own_stack(read_out, &saved);
    if (saved && !prof_settings.keep) {
        prof_lock();
        prof_file_remove();
        prof_unlock();
    }
}

#include "core/sampling/state-poller.h"

#include "core/sampling/proc-files.h"

/* Long enough for the scheduler to have added both a turn on a processor and a wait for one. */
#define SHARE_WINDOW_NS 40000000

#define MAX_POLL_NS PROF_NS_PER_SECOND

/* /proc does not say whether a thread that can run is running, only how it has been on the whole.
 */
static void update_queued_share(ProfPolledThread *thread, int pid, int tid)
{
    g_autofree char *sums = prof_proc_dup_text(pid, tid, "schedstat", NULL);
    if (!sums)
        return;
    char *rest;
    uint64_t run_ns = g_ascii_strtoull(sums, &rest, 10),
             queued_ns = g_ascii_strtoull(rest, NULL, 10);
    uint64_t queued = queued_ns - thread->queued_ns, whole = queued + run_ns - thread->run_ns;
    if (whole < SHARE_WINDOW_NS || queued > whole)
        return;
    thread->queued_share = (double)queued / (double)whole;
    thread->run_ns = run_ns;
    thread->queued_ns = queued_ns;
}

void prof_poll_thread(ProfPolledThread *thread, int pid, int tid, GPtrArray *records)
{
    ProfRecord poll = {PROF_RECORD_POLL, pid, tid, .time = prof_record_now()};
    poll.ns = thread->polled_at ? MIN(poll.time - thread->polled_at, MAX_POLL_NS) : 0;
    thread->polled_at = poll.time;
    if (!prof_proc_read_state(pid, tid, &poll.state))
        return;
    poll.until = prof_record_now();
    if (poll.state == PROF_THREAD_RUNNING) {
        update_queued_share(thread, pid, tid);
        poll.state = PROF_THREAD_RUNNABLE;
        poll.ns = (uint64_t)((double)poll.ns * thread->queued_share);
        poll.until = poll.time;
    }
    if (poll.ns > 0)
        prof_records_add(records, poll, 0);
}

#include "core/source/live-poller.h"

#include "core/base/out-of-memory.h"

/* With the OpenCL collector's 10 ms, a finished command is shown within 100 ms. */
#define MIN_PERIOD_US 60000
#define TARGET_PERIOD_US 450000 /* about two refreshes a second */
#define ACTIVITY_CHECK_US 30000 /* between polls, while a change would start a read */
#define STATE_CHECK_US 250000   /* between polls, while no read may start */

/* With no events, only the time of open zones and of the run changes. */
#define IDLE_PERIOD_US 2000000
#define IDLE_COST_FACTOR 400

static void on_events(gpointer source)
{
    prof_source_announce_events(source);
}

void prof_live_poller_init(ProfLivePoller *self, ProfSource *source)
{
    ProfRunSetOptions options = {TRUE, prof_source_get_history(source), on_events, source};
    *self = (ProfLivePoller){.runs = prof_run_set_new(options)};
}

void prof_live_poller_clear(ProfLivePoller *self)
{
    prof_run_set_free(self->runs);
    g_clear_pointer(&self->latest, prof_timed_snapshot_unref);
}

/* Reading gets a quarter of a core, or as much as two refreshes a second take. Where a whole core
 * is too little for that, its share falls towards a half. */
static void schedule(ProfLivePoller *self, gint64 cost_us)
{
    gint64 period = MAX(MIN(4 * cost_us, TARGET_PERIOD_US), 2 * cost_us - TARGET_PERIOD_US);
    self->due_at = self->read_at + MAX(MIN_PERIOD_US, period);
    self->idle_due_at = self->read_at + MAX(IDLE_PERIOD_US, IDLE_COST_FACTOR * cost_us);
}

/* Returns (transfer full) (nullable) the new snapshot. */
static ProfTimedSnapshot *read_totals(ProfLivePoller *self, ProfPollFlags flags, gboolean has_ended)
{
    const ProfSnapshot *earlier = self->latest ? self->latest->snapshot : NULL;
    g_autoptr(ProfSnapshot) snapshot = prof_run_set_read(self->runs, earlier);
    self->is_lost = flags & PROF_POLL_STOPS_IF_TRUNCATED && earlier && snapshot->runs->was_cut &&
                    !earlier->runs->was_cut;
    if (self->is_lost)
        return NULL;
    g_autoptr(ProfTimedSnapshot) previous = self->latest;
    self->latest = prof_timed_snapshot_new_whole(g_steal_pointer(&snapshot), has_ended, previous);
    return prof_timed_snapshot_ref(self->latest);
}

void prof_live_poller_poll(ProfLivePoller *self, ProfPollFlags flags, ProfSourcePoll *poll)
{
    if (poll->last_cost_us > 0)
        schedule(self, poll->last_cost_us);
    gint64 now = g_get_monotonic_time();
    ProfRunSetStatus status = prof_run_set_poll(self->runs);
    poll->state = flags & PROF_POLL_EXPECTS_MORE_RUNS ? PROF_RUN_RUNNING : status.state;
    gboolean has_ended = poll->state != PROF_RUN_RUNNING;
    self->has_read_all &= status.activity == self->activity;

    gboolean may_read = poll->wants_snapshot && !self->has_read_all && !self->is_lost;
    gboolean has_changed = status.activity != self->activity || has_ended;
    if (may_read && now >= (has_changed ? self->due_at : self->idle_due_at)) {
        poll->snapshot = read_totals(self, flags, has_ended);
        self->read_at = now;
        self->activity = status.activity;
        /* The last snapshot comes after the last events, so that the views end up with both. */
        self->has_read_all = status.is_drained && has_ended;
    }
    poll->is_lost = self->is_lost;
    poll->wait_us = !may_read            ? STATE_CHECK_US
                    : self->due_at > now ? self->due_at - now
                                         : ACTIVITY_CHECK_US;
}

#include "core/live/drain-thread.h"

#include "core/live/ring-drain.h"

#define BUSY_PAUSE_US 1000
#define QUIET_PAUSE_US 32000
#define BUSY_EVENTS 1024
#define NOTIFY_PERIOD_US 40000
#define WAITS_PERIOD_US 100000

/* A scan visits every node, so the time between two scans is also at least a multiple of its
 * cost. */
#define SCAN_PERIOD_US 50000
#define SCAN_COST_FACTOR 50
#define QUIET_SCAN_FACTOR 10

typedef struct {
    guint number;
    ProfSegmentView view;
    ProfRingDrain *drain; /* NULL until its first turn */
    gint64 scanned_at, scan_period, waits_read_at;
    gboolean has_events_since_scan;
    gboolean has_ended; /* only its last waits are left */
} Run;

struct ProfDrainThread {
    ProfHistory *history;
    void (*on_events)(gpointer user_data);
    gpointer user_data;
    GThread *thread;
    gboolean needs_notify; /* the thread's own */

    GMutex mutex; /* for the rest */
    GCond changed;
    GPtrArray *runs; /* (element-type Run) unfinished; only the thread removes any */
    guint run_count;
    uint64_t first_start;
    gboolean paused, stopping;
};

static void run_free(gpointer data)
{
    Run *run = data;
    g_clear_pointer(&run->drain, prof_ring_drain_free);
    prof_segment_view_close(&run->view);
    g_free(run);
}

static void scan_if_due(Run *run)
{
    gint64 now = g_get_monotonic_time();
    gint64 period = run->scan_period * (run->has_events_since_scan ? 1 : QUIET_SCAN_FACTOR);
    if (now - run->scanned_at < period)
        return;
    prof_ring_drain_scan_nodes(run->drain);
    run->scanned_at = now;
    run->scan_period = MAX(SCAN_PERIOD_US, SCAN_COST_FACTOR * (g_get_monotonic_time() - now));
    run->has_events_since_scan = FALSE;
}

static ProfRingDrain *obtain_drain(ProfDrainThread *self, Run *run)
{
    if (!run->drain)
        run->drain = prof_ring_drain_new(self->history, run->number, &run->view, self->first_start);
    return run->drain;
}

static void read_waits_if_due(ProfDrainThread *self, Run *run)
{
    gint64 now = g_get_monotonic_time();
    if (now - run->waits_read_at < WAITS_PERIOD_US)
        return;
    run->waits_read_at = now;
    self->needs_notify |= prof_ring_drain_read_waits(run->drain);
}

/* FALSE while the run's sampler has more to publish. */
static gboolean finish_run(ProfDrainThread *self, Run *run)
{
    if (!run->has_ended) {
        prof_ring_drain_finish(obtain_drain(self, run));
        run->has_ended = self->needs_notify = TRUE;
    }
    return prof_ring_drain_finish_waits(run->drain);
}

/* Returns the most events from one ring, or -1 once the run is finished. */
static int64_t drain_run(ProfDrainThread *self, Run *run, gboolean is_busy)
{
    obtain_drain(self, run);
    /* Checking the state takes a system call, which is needless while events are pouring in. */
    if (run->has_ended || (!is_busy && prof_segment_view_state(&run->view) != PROF_RUN_RUNNING))
        return finish_run(self, run) ? -1 : 0;
    int64_t count = (int64_t)prof_ring_drain_read(run->drain);
    run->has_events_since_scan |= count > 0;
    scan_if_due(run);
    read_waits_if_due(self, run);
    return count;
}

/* Called with the mutex held, which it releases while it drains. Returns how long to pause. */
static gint64 drain_runs(ProfDrainThread *self, gint64 pause)
{
    gint64 next_pause = MIN(2 * pause, QUIET_PAUSE_US);
    for (guint i = 0; i < self->runs->len && !self->stopping;) {
        Run *run = self->runs->pdata[i];
        g_mutex_unlock(&self->mutex);
        int64_t count = drain_run(self, run, pause == BUSY_PAUSE_US);
        g_mutex_lock(&self->mutex);
        self->needs_notify |= count != 0;
        next_pause = count >= BUSY_EVENTS ? BUSY_PAUSE_US : next_pause;
        if (count < 0)
            g_ptr_array_remove_index(self->runs, i);
        else
            i++;
    }
    return next_pause;
}

static gpointer drain_rings(gpointer data)
{
    ProfDrainThread *self = data;
    gint64 pause = QUIET_PAUSE_US, notified_at = 0;
    g_mutex_lock(&self->mutex);
    while (!self->stopping) {
        if (self->paused || (self->runs->len == 0 && !self->needs_notify)) {
            pause = QUIET_PAUSE_US;
            g_cond_wait(&self->changed, &self->mutex);
            continue;
        }
        pause = drain_runs(self, pause);
        gint64 now = g_get_monotonic_time();
        if (self->needs_notify && now - notified_at >= NOTIFY_PERIOD_US) {
            self->needs_notify = FALSE;
            notified_at = now;
            if (self->on_events)
                self->on_events(self->user_data);
        }
        gint64 deadline =
            self->needs_notify ? MIN(now + pause, notified_at + NOTIFY_PERIOD_US) : now + pause;
        if (!self->stopping)
            g_cond_wait_until(&self->changed, &self->mutex, deadline);
    }
    g_mutex_unlock(&self->mutex);
    return NULL;
}

ProfDrainThread *prof_drain_thread_new(ProfHistory *history, void (*on_events)(gpointer user_data),
                                       gpointer user_data)
{
    ProfDrainThread *self = g_new(ProfDrainThread, 1);
    *self = (ProfDrainThread){.history = history,
                              .on_events = on_events,
                              .user_data = user_data,
                              .runs = g_ptr_array_new_with_free_func(run_free)};
    g_mutex_init(&self->mutex);
    g_cond_init(&self->changed);
    self->thread = g_thread_new("drain-rings", drain_rings, self);
    return self;
}

static void set_flag(ProfDrainThread *self, gboolean *flag, gboolean value)
{
    g_mutex_lock(&self->mutex);
    *flag = value;
    g_cond_signal(&self->changed);
    g_mutex_unlock(&self->mutex);
}

static void stop(ProfDrainThread *self)
{
    set_flag(self, &self->stopping, TRUE);
    g_clear_pointer(&self->thread, g_thread_join);
}

void prof_drain_thread_finish(ProfDrainThread *self)
{
    stop(self);
    for (guint i = 0; i < self->runs->len; i++)
        finish_run(self, self->runs->pdata[i]);
    for (guint i = 0; i < self->runs->len; i++)
        while (!finish_run(self, self->runs->pdata[i]))
            g_usleep(QUIET_PAUSE_US);
    prof_drain_thread_free(self);
}

void prof_drain_thread_free(ProfDrainThread *self)
{
    stop(self);
    g_ptr_array_unref(self->runs);
    g_cond_clear(&self->changed);
    g_mutex_clear(&self->mutex);
    g_free(self);
}

void prof_drain_thread_add(ProfDrainThread *self, ProfSegmentView view)
{
    Run *run = g_new0(Run, 1);
    run->view = view;
    g_mutex_lock(&self->mutex);
    run->number = self->run_count++;
    if (run->number == 0)
        self->first_start = prof_segment_view_header(&run->view)->start_unix_ns;
    g_ptr_array_add(self->runs, run);
    g_cond_signal(&self->changed);
    g_mutex_unlock(&self->mutex);
}

void prof_drain_thread_set_paused(ProfDrainThread *self, gboolean paused)
{
    set_flag(self, &self->paused, paused);
}

gboolean prof_drain_thread_has_finished(ProfDrainThread *self)
{
    g_mutex_lock(&self->mutex);
    gboolean has_finished = self->runs->len == 0;
    g_mutex_unlock(&self->mutex);
    return has_finished;
}

#include "core/follower.h"

#include "core/source.h"

/* With the OpenCL collector's 10 ms, a finished command is shown within 100 ms. */
#define READING_PERIOD_US 60000
#define BUSY_DRAIN_US 1000
#define QUIET_DRAIN_US 32000
#define BUSY_EVENTS 1024

struct ProfFollower {
    ProfFollowerFunc on_news;
    gpointer user_data;
    GSource *delivery;
    ProfLatestCalls *latest;
    ProfSegmentView reading_view, draining_view;
    GThread *reader, *drainer;

    GMutex mutex; /* for the rest */
    GCond changed;
    gboolean paused, stopping;
    gboolean drained_to_the_end;
    ProfRunState state;
    ProfReading *undelivered;
};

typedef enum {
    STOP,
    STAY_PAUSED,
    GO_ON,
} Next;

static Next rest(ProfFollower *self, gint64 microseconds)
{
    gint64 deadline = g_get_monotonic_time() + microseconds;
    g_mutex_lock(&self->mutex);
    if (!self->stopping)
        g_cond_wait_until(&self->changed, &self->mutex, deadline);
    Next next = self->stopping ? STOP : self->paused ? STAY_PAUSED : GO_ON;
    g_mutex_unlock(&self->mutex);
    return next;
}

/* Takes `reading`, which may be NULL. One that the main loop was too busy for is dropped. */
static void announce(ProfFollower *self, ProfReading *reading, ProfRunState state)
{
    g_mutex_lock(&self->mutex);
    ProfReading *dropped = reading ? self->undelivered : NULL;
    if (reading || state != self->state)
        g_source_set_ready_time(self->delivery, 0);
    if (reading)
        self->undelivered = reading;
    self->state = state;
    g_mutex_unlock(&self->mutex);
    g_clear_pointer(&dropped, prof_reading_unref);
}

static gpointer take_readings(gpointer data)
{
    ProfFollower *self = data;
    gint64 pause = 0;
    for (Next next = GO_ON; next != STOP; next = rest(self, pause)) {
        pause = READING_PERIOD_US;
        if (next == STAY_PAUSED) {
            announce(self, NULL, prof_segment_view_state(&self->reading_view));
            continue;
        }
        /* The last reading comes after the last drain, so that the views end up with both. */
        gboolean is_last = g_atomic_int_get(&self->drained_to_the_end);
        gint64 start = g_get_monotonic_time();
        ProfReading *reading = prof_reading_take(&self->reading_view);
        announce(self, reading, reading->snapshot->runs->state);
        if (is_last)
            break;
        /* A large profile gets no more than a quarter of a core. */
        gint64 spent = g_get_monotonic_time() - start;
        pause = MAX(READING_PERIOD_US - spent, 3 * spent);
    }
    return NULL;
}

static gpointer drain_rings(gpointer data)
{
    ProfFollower *self = data;
    gint64 pause = BUSY_DRAIN_US;
    for (Next next = GO_ON; next != STOP; next = rest(self, pause)) {
        if (next == STAY_PAUSED) {
            pause = G_USEC_PER_SEC;
            continue;
        }
        /* Asking takes a system call, which a busy run makes needless. */
        gboolean has_ended = pause > BUSY_DRAIN_US &&
                             prof_segment_view_state(&self->draining_view) != PROF_RUN_RUNNING;
        uint64_t events = prof_latest_calls_drain(self->latest, &self->draining_view);
        if (has_ended) {
            g_atomic_int_set(&self->drained_to_the_end, TRUE);
            break;
        }
        pause = events >= BUSY_EVENTS ? BUSY_DRAIN_US : MIN(2 * pause, QUIET_DRAIN_US);
    }
    return NULL;
}

static gboolean deliver(gpointer data)
{
    ProfFollower *self = data;
    g_mutex_lock(&self->mutex);
    g_source_set_ready_time(self->delivery, -1);
    g_autoptr(ProfReading) reading = self->paused ? NULL : g_steal_pointer(&self->undelivered);
    ProfRunState state = self->state;
    g_mutex_unlock(&self->mutex);
    self->on_news(reading, state, self->user_data);
    return G_SOURCE_CONTINUE;
}

static gboolean dispatch(GSource *source G_GNUC_UNUSED, GSourceFunc callback, gpointer data)
{
    return callback(data);
}

ProfFollower *prof_follower_new(const char *path, ProfFollowerFunc on_news, gpointer user_data,
                                GError **error)
{
    static GSourceFuncs delivery_funcs = {.dispatch = dispatch};
    ProfFollower *self = g_new0(ProfFollower, 1);
    self->on_news = on_news;
    self->user_data = user_data;
    self->latest = prof_latest_calls_new();
    self->draining_view.fd = -1;
    g_mutex_init(&self->mutex);
    g_cond_init(&self->changed);

    /* Below drawing and input, so that a busy program cannot freeze the window. */
    self->delivery = g_source_new(&delivery_funcs, sizeof(GSource));
    g_source_set_priority(self->delivery, G_PRIORITY_DEFAULT_IDLE);
    g_source_set_callback(self->delivery, deliver, self, NULL);
    g_source_attach(self->delivery, NULL);

    if (!prof_source_open_segment(&self->reading_view, path, error) ||
        !prof_source_open_segment(&self->draining_view, path, error)) {
        prof_follower_free(self);
        return NULL;
    }
    self->drainer = g_thread_new("drain-rings", drain_rings, self);
    self->reader = g_thread_new("take-readings", take_readings, self);
    return self;
}

void prof_follower_free(ProfFollower *self)
{
    g_mutex_lock(&self->mutex);
    self->stopping = TRUE;
    g_cond_broadcast(&self->changed);
    g_mutex_unlock(&self->mutex);
    g_clear_pointer(&self->reader, g_thread_join);
    g_clear_pointer(&self->drainer, g_thread_join);

    g_source_destroy(self->delivery);
    g_source_unref(self->delivery);
    g_clear_pointer(&self->undelivered, prof_reading_unref);
    prof_latest_calls_free(self->latest);
    prof_segment_view_close(&self->reading_view);
    prof_segment_view_close(&self->draining_view);
    g_cond_clear(&self->changed);
    g_mutex_clear(&self->mutex);
    g_free(self);
}

void prof_follower_set_paused(ProfFollower *self, gboolean paused)
{
    g_mutex_lock(&self->mutex);
    self->paused = paused;
    if (!paused && self->undelivered)
        g_source_set_ready_time(self->delivery, 0);
    g_cond_broadcast(&self->changed);
    g_mutex_unlock(&self->mutex);
}

ProfLatestCalls *prof_follower_get_latest_calls(ProfFollower *self)
{
    return self->latest;
}

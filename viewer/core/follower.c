#include "core/follower.h"

#include "core/programs.h"
#include "core/source.h"

/* With the OpenCL collector's 10 ms, a finished command is shown within 100 ms. */
#define READING_PERIOD_US 60000
#define BUSY_DRAIN_US 1000
#define QUIET_DRAIN_US 32000
#define BUSY_EVENTS 1024
#define IDLE_US 500000

typedef struct {
    ProfSegmentView reading_view, draining_view;
    gboolean is_drained; /* to its end; atomic */
} Segment;

struct ProfFollower {
    ProfFollowerFunc on_news;
    gpointer user_data;
    GSource *delivery;
    ProfLatestCalls *latest;
    GThread *reader, *drainer;
    gboolean command_is_running; /* atomic */

    /* The reading thread's own. */
    char *folder; /* or NULL */
    GHashTable *known_paths;
    GPtrArray *reading_views;

    GMutex mutex; /* for the rest */
    GCond changed;
    GPtrArray *segments; /* only the reading thread adds */
    gboolean paused, stopping;
    char *metric;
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

static void segment_free(gpointer data)
{
    Segment *segment = data;
    prof_segment_view_close(&segment->reading_view);
    prof_segment_view_close(&segment->draining_view);
    g_free(segment);
}

static gboolean add_segment(ProfFollower *self, const char *path, GError **error)
{
    Segment *segment = g_new0(Segment, 1);
    segment->draining_view.fd = -1;
    if (!prof_source_open_segment(&segment->reading_view, path, error) ||
        !prof_source_open_segment(&segment->draining_view, path, error)) {
        segment_free(segment);
        return FALSE;
    }
    /* A script can leave more runs behind than a process may have files open. */
    if (prof_segment_view_state(&segment->reading_view) != PROF_RUN_RUNNING) {
        prof_segment_view_close_file(&segment->reading_view);
        prof_segment_view_close_file(&segment->draining_view);
    }
    g_ptr_array_add(self->reading_views, &segment->reading_view);
    g_mutex_lock(&self->mutex);
    g_ptr_array_add(self->segments, segment);
    g_cond_broadcast(&self->changed);
    g_mutex_unlock(&self->mutex);
    return TRUE;
}

static gboolean add_new_segments(ProfFollower *self)
{
    guint before = self->reading_views->len;
    g_autoptr(GPtrArray) paths = self->folder ? prof_programs_list_segments(self->folder) : NULL;
    for (guint i = 0; paths && i < paths->len; i++)
        if (!g_hash_table_contains(self->known_paths, paths->pdata[i]) &&
            add_segment(self, paths->pdata[i], NULL))
            g_hash_table_add(self->known_paths, g_strdup(paths->pdata[i]));
    return self->reading_views->len > before;
}

/* Running while anything is. Otherwise it is the first run's. */
static ProfRunState ask_state(ProfFollower *self, gboolean expects_more, gboolean *is_drained)
{
    ProfRunState state = PROF_RUN_EXITED;
    *is_drained = TRUE;
    for (guint i = self->segments->len; i-- > 0;) {
        Segment *segment = self->segments->pdata[i];
        *is_drained &= g_atomic_int_get(&segment->is_drained);
        state = prof_segment_view_state(&segment->reading_view);
        if (state == PROF_RUN_RUNNING)
            expects_more = TRUE;
        else
            prof_segment_view_close_file(&segment->reading_view);
    }
    return expects_more ? PROF_RUN_RUNNING : state;
}

static ProfReading *take_reading(ProfFollower *self, ProfRunState state)
{
    g_autoptr(ProfReading) of_time =
        prof_reading_take((ProfSegmentView **)self->reading_views->pdata, self->reading_views->len,
                          state != PROF_RUN_RUNNING);
    g_mutex_lock(&self->mutex);
    g_autofree char *metric = g_strdup(self->metric);
    g_mutex_unlock(&self->mutex);
    return prof_reading_for_metric(of_time, metric);
}

static gpointer take_readings(gpointer data)
{
    ProfFollower *self = data;
    gboolean has_read_all = FALSE;
    gint64 pause = 0;
    for (Next next = GO_ON; next != STOP; next = rest(self, pause)) {
        gint64 start = g_get_monotonic_time();
        gboolean expects_more = g_atomic_int_get(&self->command_is_running), is_drained;
        has_read_all &= !add_new_segments(self);
        pause = has_read_all ? IDLE_US : READING_PERIOD_US;
        if (has_read_all)
            continue;

        ProfRunState state = ask_state(self, expects_more, &is_drained);
        if (next == STAY_PAUSED) {
            announce(self, NULL, state);
            continue;
        }
        announce(self, take_reading(self, state), state);
        /* The last reading comes after the last drain, so that the views end up with both. */
        has_read_all = is_drained && state != PROF_RUN_RUNNING;
        /* A large profile gets no more than a quarter of a core. */
        gint64 spent = g_get_monotonic_time() - start;
        pause = MAX(READING_PERIOD_US - spent, 3 * spent);
    }
    return NULL;
}

static Segment *segment_at(ProfFollower *self, guint number)
{
    g_mutex_lock(&self->mutex);
    Segment *segment = number < self->segments->len ? self->segments->pdata[number] : NULL;
    g_mutex_unlock(&self->mutex);
    return segment;
}

/* Returns how long to rest. */
static gint64 drain_segments(ProfFollower *self, gint64 pause)
{
    gint64 next_pause = IDLE_US;
    Segment *segment;
    for (guint number = 0; (segment = segment_at(self, number)); number++) {
        if (g_atomic_int_get(&segment->is_drained))
            continue;
        ProfSegmentView *view = &segment->draining_view;
        /* Asking takes a system call, which a busy run makes needless. */
        gboolean has_ended =
            pause > BUSY_DRAIN_US && prof_segment_view_state(view) != PROF_RUN_RUNNING;
        if (prof_latest_calls_drain(self->latest, number, view) >= BUSY_EVENTS)
            next_pause = BUSY_DRAIN_US;
        next_pause = MIN(next_pause, MIN(2 * pause, QUIET_DRAIN_US));
        if (has_ended) {
            prof_segment_view_close(view);
            g_atomic_int_set(&segment->is_drained, TRUE);
        }
    }
    return next_pause;
}

static gpointer drain_rings(gpointer data)
{
    ProfFollower *self = data;
    gint64 pause = BUSY_DRAIN_US;
    for (Next next = GO_ON; next != STOP; next = rest(self, pause))
        pause = next == STAY_PAUSED ? IDLE_US : drain_segments(self, pause);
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

static ProfFollower *create(ProfFollowerFunc on_news, gpointer user_data)
{
    static GSourceFuncs delivery_funcs = {.dispatch = dispatch};
    ProfFollower *self = g_new0(ProfFollower, 1);
    self->on_news = on_news;
    self->user_data = user_data;
    self->latest = prof_latest_calls_new();
    self->known_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->reading_views = g_ptr_array_new();
    self->segments = g_ptr_array_new_with_free_func(segment_free);
    g_mutex_init(&self->mutex);
    g_cond_init(&self->changed);

    /* Below drawing and input, so that a busy program cannot freeze the window. */
    self->delivery = g_source_new(&delivery_funcs, sizeof(GSource));
    g_source_set_priority(self->delivery, G_PRIORITY_DEFAULT_IDLE);
    g_source_set_callback(self->delivery, deliver, self, NULL);
    g_source_attach(self->delivery, NULL);
    return self;
}

static ProfFollower *start(ProfFollower *self)
{
    self->drainer = g_thread_new("drain-rings", drain_rings, self);
    self->reader = g_thread_new("take-readings", take_readings, self);
    return self;
}

ProfFollower *prof_follower_new(const char *path, ProfFollowerFunc on_news, gpointer user_data,
                                GError **error)
{
    ProfFollower *self = create(on_news, user_data);
    if (add_segment(self, path, error))
        return start(self);
    prof_follower_free(self);
    return NULL;
}

ProfFollower *prof_follower_new_for_folder(const char *folder, ProfFollowerFunc on_news,
                                           gpointer user_data)
{
    ProfFollower *self = create(on_news, user_data);
    self->folder = g_strdup(folder);
    self->command_is_running = TRUE;
    return start(self);
}

void prof_follower_command_ended(ProfFollower *self)
{
    g_atomic_int_set(&self->command_is_running, FALSE);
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
    g_ptr_array_unref(self->segments);
    g_ptr_array_unref(self->reading_views);
    g_hash_table_unref(self->known_paths);
    g_free(self->folder);
    g_free(self->metric);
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

void prof_follower_set_metric(ProfFollower *self, const char *metric)
{
    g_mutex_lock(&self->mutex);
    g_free(self->metric);
    self->metric = g_strdup(metric);
    g_mutex_unlock(&self->mutex);
}

ProfLatestCalls *prof_follower_get_latest_calls(ProfFollower *self)
{
    return self->latest;
}

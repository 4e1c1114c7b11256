#include "core/session.h"

#include "core/follower.h"

struct _ProfSession {
    GObject parent_instance;
    char *path;
    ProfChild *child;
    ProfFollower *follower;
    ProfReading *reading;
    ProfRunState state;
    ProfItems *items;
    char *metric;
    ProfItem *selection;
    ProfItem *chosen; /* by the user; a reset or another metric can take it away for a while */
    gboolean selection_is_settled;
    gboolean paused;
    gboolean outlives_its_file;
};

G_DEFINE_FINAL_TYPE(ProfSession, prof_session, G_TYPE_OBJECT)

static guint updated_signal, selection_changed_signal;

/* A launch is seen from its first moment, when what will matter has yet to run. So its selection
 * moves on to whatever becomes clearly hotter, until the user chooses. */
static gboolean choose_selection(ProfSession *self)
{
    if (self->chosen && self->chosen->node) {
        gboolean is_back = self->selection != self->chosen;
        self->selection = self->chosen;
        return is_back;
    }
    const ProfNode *current = self->selection ? self->selection->node : NULL;
    if (current && self->selection_is_settled)
        return FALSE;
    ProfItem *hottest = prof_items_find_hottest(self->items);
    self->selection_is_settled = !self->child && hottest && hottest->node->figures.count > 1;
    gboolean moves = !current || self->selection_is_settled ||
                     (self->child && hottest && prof_node_is_hotter(hottest->node, current, 2));
    if (!moves || hottest == self->selection)
        return FALSE;
    self->selection = hottest;
    return TRUE;
}

static void on_news(ProfReading *reading, ProfRunState state, gpointer data)
{
    g_autoptr(ProfSession) self = g_object_ref(data);
    gboolean selected = FALSE;
    self->state = state;
    /* What we have is then all that is left of the run. */
    const ProfRun *run = reading ? reading->snapshot->runs : NULL;
    if (self->reading && !self->child && run && run->was_cut &&
        !self->reading->snapshot->runs->was_cut)
        self->outlives_its_file = TRUE;
    if (self->outlives_its_file)
        reading = self->reading;
    if (reading) {
        g_autoptr(ProfReading) old G_GNUC_UNUSED = self->reading;
        self->reading = prof_reading_for_metric(reading, self->metric);
        prof_items_update(self->items, self->reading);
        selected = choose_selection(self);
    }
    g_signal_emit(self, updated_signal, 0);
    if (selected)
        g_signal_emit(self, selection_changed_signal, 0);
}

static void prof_session_finalize(GObject *object)
{
    ProfSession *self = PROF_SESSION(object);
    g_clear_pointer(&self->follower, prof_follower_free);
    g_clear_pointer(&self->reading, prof_reading_unref);
    g_clear_object(&self->child);
    prof_items_free(self->items);
    g_free(self->path);
    g_free(self->metric);
    G_OBJECT_CLASS(prof_session_parent_class)->finalize(object);
}

static void prof_session_class_init(ProfSessionClass *class)
{
    G_OBJECT_CLASS(class)->finalize = prof_session_finalize;
    updated_signal = g_signal_new("updated", PROF_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
    selection_changed_signal = g_signal_new("selection-changed", PROF_TYPE_SESSION,
                                            G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void prof_session_init(ProfSession *self)
{
    self->items = prof_items_new();
}

ProfSession *prof_session_new(const char *segment_path, GError **error)
{
    g_autoptr(ProfSession) self = g_object_new(PROF_TYPE_SESSION, NULL);
    self->path = g_strdup(segment_path);
    self->follower = prof_follower_new(segment_path, on_news, self, error);
    return self->follower ? g_steal_pointer(&self) : NULL;
}

static void on_child_ended(ProfSession *self)
{
    prof_follower_command_ended(self->follower);
}

ProfSession *prof_session_new_for_child(ProfChild *child)
{
    ProfSession *self = g_object_new(PROF_TYPE_SESSION, NULL);
    self->child = g_object_ref(child);
    self->follower =
        prof_follower_new_for_folder(prof_child_get_launch(child)->folder, on_news, self);
    g_signal_connect_object(child, "ended", G_CALLBACK(on_child_ended), self, G_CONNECT_SWAPPED);
    return self;
}

void prof_session_announce(ProfSession *self)
{
    g_signal_emit(self, updated_signal, 0);
    g_signal_emit(self, selection_changed_signal, 0);
}

const char *prof_session_get_path(ProfSession *self)
{
    return self->path;
}

ProfReading *prof_session_get_reading(ProfSession *self)
{
    return self->reading;
}

ProfChild *prof_session_get_child(ProfSession *self)
{
    return self->child;
}

const char *prof_session_get_name(ProfSession *self)
{
    return self->child ? prof_child_get_name(self->child) : self->reading->snapshot->runs->program;
}

ProfRunState prof_session_get_state(ProfSession *self)
{
    return self->state;
}

gboolean prof_session_outlives_its_file(ProfSession *self)
{
    return self->outlives_its_file;
}

ProfItems *prof_session_get_items(ProfSession *self)
{
    return self->items;
}

ProfLatestCalls *prof_session_get_latest_calls(ProfSession *self)
{
    return prof_follower_get_latest_calls(self->follower);
}

ProfItem *prof_session_get_selection(ProfSession *self)
{
    return self->selection;
}

void prof_session_select(ProfSession *self, ProfItem *item)
{
    self->selection_is_settled = TRUE;
    self->chosen = item;
    if (item != self->selection) {
        self->selection = item;
        g_signal_emit(self, selection_changed_signal, 0);
    }
}

void prof_session_set_metric(ProfSession *self, const char *metric)
{
    if (g_strcmp0(metric, self->metric) == 0)
        return;
    g_free(self->metric);
    self->metric = g_strdup(metric);
    prof_follower_set_metric(self->follower, metric);
    on_news(self->reading, self->state, self);
}

gboolean prof_session_get_paused(ProfSession *self)
{
    return self->paused;
}

void prof_session_set_paused(ProfSession *self, gboolean paused)
{
    self->paused = paused;
    prof_follower_set_paused(self->follower, paused);
    g_signal_emit(self, updated_signal, 0);
}

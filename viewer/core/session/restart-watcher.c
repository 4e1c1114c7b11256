#include "core/session/restart-watcher.h"

#include "core/discovery/programs.h"
#include "core/live/folder-scanner.h"
#include "segment/folder.h"
#include "segment/ticks.h"

/* Not a GFileMonitor: GLib notices a folder that is made later only after some seconds, by when a
 * short run is over. */
#define POLL_MS 100

struct _ProfRestartWatcher {
    GObject parent_instance;
    char *program;
    uint64_t since; /* runs that began earlier ran beside the ended one, or were already found */
    ProfSession *session;
    GPtrArray *scanners; /* one for each folder of segments */
    guint searches_left;
    guint poll_id;
};

G_DEFINE_FINAL_TYPE(ProfRestartWatcher, prof_restart_watcher, G_TYPE_OBJECT)

static guint found_signal;

/* Returns whether it found one. */
static gboolean find_next_run(ProfRestartWatcher *self)
{
    g_autoptr(GPtrArray) programs = prof_programs_list();
    for (guint i = 0; i < programs->len; i++) {
        const ProfProgram *each = programs->pdata[i];
        gboolean is_next = !each->problem && each->run.started_at > self->since &&
                           g_str_equal(each->run.program, self->program);
        ProfSession *session = is_next ? prof_session_attach(each->path, NULL) : NULL;
        if (session) {
            self->since = each->run.started_at;
            prof_restart_watcher_decline(self);
            self->session = session;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean on_new_segment(const char *path G_GNUC_UNUSED, gpointer data)
{
    /* Twice, in case its program is still setting it up. */
    ((ProfRestartWatcher *)data)->searches_left = 2;
    return TRUE;
}

static gboolean poll_folders(gpointer data)
{
    ProfRestartWatcher *self = data;
    /* While the run already found is running, another of its name is its child or its sibling. */
    if (self->session && prof_session_get_state(self->session) == PROF_RUN_RUNNING)
        return G_SOURCE_CONTINUE;
    for (guint i = 0; i < self->scanners->len; i++)
        prof_folder_scanner_scan(self->scanners->pdata[i], FALSE);
    if (self->searches_left > 0 && find_next_run(self))
        g_signal_emit(self, found_signal, 0);
    else if (self->searches_left > 0)
        self->searches_left--;
    return G_SOURCE_CONTINUE;
}

ProfRestartWatcher *prof_restart_watcher_new(const ProfRun *ended)
{
    ProfRestartWatcher *self = g_object_new(PROF_TYPE_RESTART_WATCHER, NULL);
    self->program = g_strdup(ended->program);
    self->since =
        ended->started_at + prof_ns_between(ended->start_ticks, ended->end_ticks, ended->tick_rate);
    ProfFolders folders;
    prof_folders_find(&folders);
    for (size_t i = 0; i < folders.count; i++)
        g_ptr_array_add(self->scanners,
                        prof_folder_scanner_new(folders.paths[i], on_new_segment, self));
    self->poll_id = g_timeout_add(POLL_MS, poll_folders, self);
    return self;
}

ProfSession *prof_restart_watcher_get_session(ProfRestartWatcher *self)
{
    return self->session;
}

void prof_restart_watcher_decline(ProfRestartWatcher *self)
{
    g_clear_object(&self->session);
}

static void prof_restart_watcher_finalize(GObject *object)
{
    ProfRestartWatcher *self = PROF_RESTART_WATCHER(object);
    g_source_remove(self->poll_id);
    g_ptr_array_unref(self->scanners);
    g_clear_object(&self->session);
    g_free(self->program);
    G_OBJECT_CLASS(prof_restart_watcher_parent_class)->finalize(object);
}

static void prof_restart_watcher_class_init(ProfRestartWatcherClass *class)
{
    G_OBJECT_CLASS(class)->finalize = prof_restart_watcher_finalize;
    found_signal = g_signal_new("found", PROF_TYPE_RESTART_WATCHER, G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 0);
}

static void prof_restart_watcher_init(ProfRestartWatcher *self)
{
    self->scanners = g_ptr_array_new_with_free_func((GDestroyNotify)prof_folder_scanner_free);
}

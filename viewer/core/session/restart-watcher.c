#include "core/session/restart-watcher.h"

#include "core/discovery/programs.h"
#include "segment/folder.h"
#include "segment/ticks.h"

struct _ProfRestartWatcher {
    GObject parent_instance;
    char *program;
    uint64_t since; /* runs that began earlier ran beside the ended one, or were already found */
    ProfSession *session;
    GPtrArray *monitors;
    guint scan_id; /* or 0; one scan serves a burst of changes */
};

G_DEFINE_FINAL_TYPE(ProfRestartWatcher, prof_restart_watcher, G_TYPE_OBJECT)

static guint found_signal;

static void scan_programs(gpointer data)
{
    ProfRestartWatcher *self = data;
    self->scan_id = 0;
    g_autoptr(GPtrArray) programs = prof_programs_list();
    for (guint i = 0; i < programs->len; i++) {
        const ProfProgram *each = programs->pdata[i];
        gboolean is_next = !each->problem && each->run.started_at > self->since &&
                           g_str_equal(each->run.program, self->program);
        /* While the run already found is running, another of its name is its child or its
         * sibling. */
        if (!is_next ||
            (self->session && prof_session_get_state(self->session) == PROF_RUN_RUNNING))
            continue;
        ProfSession *session = prof_session_attach(each->path, NULL);
        if (session) {
            self->since = each->run.started_at;
            prof_restart_watcher_decline(self);
            self->session = session;
            g_signal_emit(self, found_signal, 0);
            break;
        }
    }
}

static void schedule_scan(ProfRestartWatcher *self)
{
    if (!self->scan_id)
        self->scan_id = g_idle_add_once(scan_programs, self);
}

static void on_folder_changed(ProfRestartWatcher *self, GFile *file G_GNUC_UNUSED,
                              GFile *other G_GNUC_UNUSED, GFileMonitorEvent event)
{
    /* Other events come whenever a segment grows. */
    if (event == G_FILE_MONITOR_EVENT_CREATED || event == G_FILE_MONITOR_EVENT_DELETED)
        schedule_scan(self);
}

static void watch_folders(ProfRestartWatcher *self)
{
    ProfFolders folders;
    prof_folders_find(&folders);
    for (size_t i = 0; i < folders.count; i++) {
        g_autoptr(GFile) folder = g_file_new_for_path(folders.paths[i]);
        GFileMonitor *monitor = g_file_monitor_directory(folder, G_FILE_MONITOR_NONE, NULL, NULL);
        if (!monitor)
            continue;
        g_signal_connect_object(monitor, "changed", G_CALLBACK(on_folder_changed), self,
                                G_CONNECT_SWAPPED);
        g_ptr_array_add(self->monitors, monitor);
    }
}

ProfRestartWatcher *prof_restart_watcher_new(const ProfRun *ended)
{
    ProfRestartWatcher *self = g_object_new(PROF_TYPE_RESTART_WATCHER, NULL);
    self->program = g_strdup(ended->program);
    self->since =
        ended->started_at + prof_ns_between(ended->start_ticks, ended->end_ticks, ended->tick_rate);
    watch_folders(self);
    /* The program may have started again already. */
    schedule_scan(self);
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
    g_clear_handle_id(&self->scan_id, g_source_remove);
    g_ptr_array_unref(self->monitors);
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
    self->monitors = g_ptr_array_new_with_free_func(g_object_unref);
}

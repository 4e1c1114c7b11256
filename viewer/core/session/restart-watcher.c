#include "core/session/restart-watcher.h"

#include "core/discovery/programs.h"
#include "segment/folder.h"
#include "segment/ticks.h"

#include <sys/stat.h>

#define LOOK_MS 100

struct _ProfRestartWatcher {
    GObject parent_instance;
    char *program;
    uint64_t since;   /* a run that began earlier is a sibling of ours, or is known */
    uint64_t folders; /* a sum of their times of change */
    guint looks_left; /* at folders that seem unchanged, since those times are coarse */
    ProfSession *session;
    guint source;
};

G_DEFINE_FINAL_TYPE(ProfRestartWatcher, prof_restart_watcher, G_TYPE_OBJECT)

static guint found_signal;

static gboolean may_have_changed(ProfRestartWatcher *self)
{
    ProfFolders folders;
    prof_folders_find(&folders);
    uint64_t sum = 1;
    struct stat folder;
    for (size_t i = 0; i < folders.count; i++)
        if (stat(folders.paths[i], &folder) == 0)
            sum += (uint64_t)folder.st_mtim.tv_sec * PROF_NS_PER_SECOND +
                   (uint64_t)folder.st_mtim.tv_nsec;
    self->looks_left = sum != self->folders ? 2 : self->looks_left - (self->looks_left > 0);
    self->folders = sum;
    return self->looks_left > 0;
}

static gboolean look(gpointer data)
{
    ProfRestartWatcher *self = data;
    g_autoptr(GPtrArray) programs = may_have_changed(self) ? prof_programs_list() : NULL;
    for (guint i = 0; programs && i < programs->len; i++) {
        const ProfProgram *each = programs->pdata[i];
        gboolean is_next = !each->problem && each->run.started_at > self->since &&
                           g_str_equal(each->run.program, self->program);
        /* While that one runs, another of its name is its child or its sibling. */
        if (!is_next ||
            (self->session && prof_session_get_state(self->session) == PROF_RUN_RUNNING))
            continue;
        ProfSession *session = prof_session_new(each->path, NULL);
        if (session) {
            self->since = each->run.started_at;
            prof_restart_watcher_decline(self);
            self->session = session;
            g_signal_emit(self, found_signal, 0);
            break;
        }
    }
    return G_SOURCE_CONTINUE;
}

ProfRestartWatcher *prof_restart_watcher_new(const ProfRun *ended)
{
    ProfRestartWatcher *self = g_object_new(PROF_TYPE_RESTART_WATCHER, NULL);
    self->program = g_strdup(ended->program);
    self->since =
        ended->started_at + prof_ns_between(ended->start_ticks, ended->end_ticks, ended->tick_rate);
    self->source = g_timeout_add(LOOK_MS, look, self);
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
    g_source_remove(self->source);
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

static void prof_restart_watcher_init(ProfRestartWatcher *self G_GNUC_UNUSED)
{
}

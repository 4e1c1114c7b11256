#include "core/source/attached-source.h"

#include "core/launch/attached-sampler.h"
#include "core/source/live-poller.h"

#include <glib/gi18n.h>

struct _ProfAttachedSource {
    ProfSource parent_instance;
    char *path;
    ProfLivePoller poller;
    ProfAttachedSampler *sampler; /* (nullable) */
};

G_DEFINE_FINAL_TYPE(ProfAttachedSource, prof_attached_source, PROF_TYPE_SOURCE)

ProfSource *prof_attached_source_new(const char *segment_path, GError **error)
{
    g_autoptr(ProfAttachedSource) self = g_object_new(PROF_TYPE_ATTACHED_SOURCE, NULL);
    self->path = g_strdup(segment_path);
    return prof_run_set_open(self->poller.runs, segment_path, error)
               ? PROF_SOURCE(g_steal_pointer(&self))
               : NULL;
}

ProfSource *prof_attached_source_new_sampled(const char *program, GError **error)
{
    int pid;
    g_autofree char *segment = prof_sample_target_resolve(program, &pid, error);
    g_autoptr(ProfAttachedSampler) sampler = NULL;
    if (!segment || (!prof_sample_target_is_sampled(segment) &&
                     !(sampler = prof_attached_sampler_new(pid, segment, error))))
        return NULL;
    ProfSource *source = prof_attached_source_new(
        sampler ? prof_attached_sampler_get_path(sampler) : segment, error);
    if (source)
        PROF_ATTACHED_SOURCE(source)->sampler = g_steal_pointer(&sampler);
    return source;
}

gboolean prof_attached_source_sample(ProfAttachedSource *self, int pid, GError **error)
{
    if (!self->sampler)
        self->sampler = prof_attached_sampler_new(pid, self->path, error);
    return self->sampler != NULL;
}

gboolean prof_attached_source_is_sampling(ProfAttachedSource *self)
{
    return self->sampler != NULL;
}

static void poll_runs(ProfSource *source, ProfSourcePoll *poll)
{
    prof_live_poller_poll(&PROF_ATTACHED_SOURCE(source)->poller, PROF_POLL_STOPS_IF_TRUNCATED,
                          poll);
}

static void set_paused(ProfSource *source, gboolean paused)
{
    prof_run_set_pause(PROF_ATTACHED_SOURCE(source)->poller.runs, paused);
}

static ProfLeavingCost get_leaving_cost(ProfSource *source, ProfSourceState state)
{
    if (PROF_ATTACHED_SOURCE(source)->sampler && state.state != PROF_RUN_RUNNING)
        return PROF_LEAVING_LOSES_THE_FIGURES;
    return state.state == PROF_RUN_EXITED &&
                   !g_file_test(PROF_ATTACHED_SOURCE(source)->path, G_FILE_TEST_EXISTS)
               ? PROF_LEAVING_LOSES_THE_FIGURES
               : PROF_LEAVING_IS_FREE;
}

static ProfSourceStatus describe(ProfSource *source G_GNUC_UNUSED, ProfSourceState state)
{
    ProfSourceStatus status = prof_source_describe_run(state);
    if (state.is_lost) {
        g_free(status.summary);
        status.summary = g_strdup(
            _("The recording’s file was cut short; these are the last figures read from it"));
    }
    return status;
}

static void prof_attached_source_finalize(GObject *object)
{
    ProfAttachedSource *self = PROF_ATTACHED_SOURCE(object);
    prof_live_poller_clear(&self->poller);
    g_clear_pointer(&self->sampler, prof_attached_sampler_free);
    g_free(self->path);
    G_OBJECT_CLASS(prof_attached_source_parent_class)->finalize(object);
}

static void prof_attached_source_class_init(ProfAttachedSourceClass *class)
{
    ProfSourceClass *source_class = PROF_SOURCE_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = prof_attached_source_finalize;
    source_class->may_restart = TRUE;
    source_class->poll = poll_runs;
    source_class->set_paused = set_paused;
    source_class->get_leaving_cost = get_leaving_cost;
    source_class->describe = describe;
}

static void prof_attached_source_init(ProfAttachedSource *self)
{
    prof_live_poller_init(&self->poller, PROF_SOURCE(self));
}

#include "core/launch/attached-sampler.h"

#include "core/base/descriptors.h"
#include "core/base/input-errors.h"
#include "core/discovery/source-lookup.h"
#include "core/launch/launch-folder.h"
#include "core/live/shared-file.h"
#include "core/sampling/perf-source.h"
#include "core/sampling/proc-files.h"
#include "core/sampling/sampler.h"
#include "snapshot/read/samples-view.h"

#include <glib/gi18n.h>
#include <signal.h>

#define STAND_IN_CHECK_US 5000
#define STAND_IN_CHECKS 1000

struct ProfAttachedSampler {
    ProfLaunchFolder *folder; /* for a stand-in */
    ProfSampler *sampler;
    char *path;
};

char *prof_sample_target_resolve(const char *source, int *pid, GError **error)
{
    g_autoptr(GError) unlisted = NULL;
    g_autofree char *path = prof_lookup_resolve(source, &unlisted);
    g_autofree char *name = g_filename_display_name(source);
    guint64 number = 0;
    gboolean is_pid = g_ascii_string_to_unsigned(source, 10, 1, G_MAXINT32, &number, NULL);
    g_auto(ProfSegmentView) view = {.fd = -1};
    if (path && prof_is_segment_path(path) && prof_segment_open(&view, path, NULL) &&
        prof_segment_view_state(&view) == PROF_RUN_RUNNING) {
        *pid = prof_segment_view_header(&view)->pid;
        return g_steal_pointer(&path);
    }
    *pid = (int)number;
    if (is_pid && prof_proc_is_alive(*pid))
        return g_strdup("");
    if (g_error_matches(unlisted, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT))
        g_propagate_error(error, g_steal_pointer(&unlisted));
    else
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                    _("“%s” is no running program. To sample one that does not use libprof, give "
                      "its pid"),
                    name);
    return NULL;
}

gboolean prof_sample_target_is_sampled(const char *segment)
{
    g_auto(ProfSegmentView) view = {.fd = -1};
    ProfSamplesView samples = {0};
    gboolean is_sampled = *segment && prof_segment_open(&view, segment, NULL) &&
                          prof_samples_view_open(&samples, &view) && !samples.header->is_final;
    prof_samples_view_close(&samples);
    return is_sampled;
}

static ProfRecordSource *open_source(int pid, GError **error)
{
    if (kill(pid, 0) != 0 && errno == EPERM) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
                    _("Process %d is another user’s, so only that user or root can sample it"),
                    pid);
        return NULL;
    }
    /* It takes a descriptor for each thread on each processor. */
    prof_descriptors_raise_limit();
    g_autoptr(GError) refusal = NULL;
    ProfRecordSource *source = prof_perf_source_new_for_process(pid, &refusal);
    if (!source)
        g_set_error(error, refusal->domain, refusal->code,
                    _("A running program can be sampled only by perf events, and they were refused "
                      "(%s). Launch it with --with samples instead, which needs none"),
                    refusal->message);
    return source;
}

/* A segment from another pid namespace names a pid that is some other process's here. */
static gboolean has_mapped(int pid, const char *segment)
{
    g_autofree char *map = prof_proc_dup_text(pid, pid, "maps", NULL);
    g_autofree char *name = g_strndup(basename(segment), strcspn(basename(segment), "."));
    return !map || strstr(map, name) || g_file_test(segment, G_FILE_TEST_IS_SYMLINK);
}

static char *await_stand_in(const char *folder, GError **error)
{
    for (int i = 0; i < STAND_IN_CHECKS; i++) {
        g_autoptr(GPtrArray) files = prof_programs_list_files(folder, prof_is_segment_path);
        if (files->len > 0)
            return g_strdup(files->pdata[0]);
        g_usleep(STAND_IN_CHECK_US);
    }
    prof_set_invalid_data(error, _("Cannot write a recording in %s"), folder);
    return NULL;
}

ProfAttachedSampler *prof_attached_sampler_new(int pid, const char *segment, GError **error)
{
    g_auto(ProfSegmentView) view = {.fd = -1};
    if (*segment && !prof_shared_file_open_view(&view, segment, error))
        return NULL;
    if (*segment && !has_mapped(pid, segment)) {
        prof_set_invalid_data(error, _("That program is in a container. Sample it from inside"));
        return NULL;
    }
    ProfAttachedSampler *self = g_new0(ProfAttachedSampler, 1);
    ProfRecordSource *source =
        (self->folder = prof_launch_folder_new(error)) ? open_source(pid, error) : NULL;
    if (!source) {
        prof_attached_sampler_free(self);
        return NULL;
    }
    ProfFilerOptions filing = {self->folder->path, !*segment, *segment ? G_USEC_PER_SEC : 0};
    self->sampler = prof_sampler_new(source, (ProfSamplerOptions){filing, .only_pid = pid});
    if (*segment)
        prof_sampler_add_run(self->sampler, &view, pid);
    prof_sampler_start(self->sampler);
    self->path = *segment ? g_strdup(segment) : await_stand_in(self->folder->path, error);
    if (!self->path)
        g_clear_pointer(&self, prof_attached_sampler_free);
    return self;
}

void prof_attached_sampler_free(ProfAttachedSampler *self)
{
    g_clear_pointer(&self->sampler, prof_sampler_free);
    if (self->folder) {
        prof_launch_folder_remove(self->folder);
        prof_launch_folder_free(self->folder);
    }
    g_free(self->path);
    g_free(self);
}

const char *prof_attached_sampler_get_path(const ProfAttachedSampler *self)
{
    return self->path;
}

void prof_attached_sampler_finish(ProfAttachedSampler *self)
{
    prof_sampler_finish(self->sampler);
}

#include "core/live/run-set.h"

#include "base/atomics.h"
#include "core/base/out-of-memory.h"
#include "core/live/drain-thread.h"
#include "core/live/ended-copy.h"
#include "core/live/run-samples.h"
#include "core/live/shared-file.h"
#include "snapshot/read/read-segment.h"

typedef struct {
    ProfSegmentView view;
    gboolean has_ended;
    gboolean awaits_copy; /* its mapping is to be replaced by a copy once its process is gone */
} Run;

struct ProfRunSet {
    gboolean reads_totals;
    GArray *runs;                  /* (element-type Run) */
    ProfDrainThread *drain_thread; /* (nullable) */
    guint missing_count;
};

static void run_clear(gpointer run)
{
    prof_segment_view_close(&((Run *)run)->view);
}

ProfRunSet *prof_run_set_new(ProfRunSetOptions options)
{
    ProfRunSet *self = g_new0(ProfRunSet, 1);
    self->reads_totals = options.reads_totals;
    self->runs = g_array_new(FALSE, FALSE, sizeof(Run));
    g_array_set_clear_func(self->runs, run_clear);
    if (options.history)
        self->drain_thread =
            prof_drain_thread_new(options.history, options.on_events, options.user_data);
    return self;
}

void prof_run_set_free(ProfRunSet *self)
{
    g_clear_pointer(&self->drain_thread, prof_drain_thread_free);
    g_array_unref(self->runs);
    g_free(self);
}

/* The view has no descriptor of its own, so sharing it can fail only for lack of memory. */
static void add_run(ProfRunSet *self, ProfSegmentView *view, gboolean is_launched)
{
    if (self->reads_totals) {
        Run run = {.awaits_copy = is_launched};
        prof_abort_if_error(prof_segment_view_share(view, &run.view));
        g_array_append_val(self->runs, run);
    }
    if (self->drain_thread) {
        ProfSegmentView for_events;
        prof_abort_if_error(prof_segment_view_share(view, &for_events));
        prof_drain_thread_add(self->drain_thread, for_events);
    }
}

void prof_run_set_add_launched(ProfRunSet *self, ProfSegmentView *view)
{
    add_run(self, view, TRUE);
}

gboolean prof_run_set_open(ProfRunSet *self, const char *path, GError **error)
{
    g_auto(ProfSegmentView) view;
    if (!prof_shared_file_open_view(&view, path, error))
        return FALSE;
    add_run(self, &view, FALSE);
    return TRUE;
}

void prof_run_set_count_missing(ProfRunSet *self, guint count)
{
    self->missing_count = count;
}

static uint64_t activity_of(ProfSegmentView *view)
{
    const ProfSegHeader *header = prof_segment_view_header(view);
    uint64_t activity =
        prof_load(header->generation) + ((uint64_t)prof_load(header->is_paused) << 48);
    for (const ProfSegTrack *track = NULL;
         (track = prof_segment_view_next_track(view, track, NULL));)
        activity += 1 + prof_load(track->ring.head);
    return activity;
}

ProfRunSetStatus prof_run_set_poll(ProfRunSet *self)
{
    ProfRunSetStatus status = {.state = PROF_RUN_EXITED,
                               .activity = self->missing_count,
                               .is_drained = !self->drain_thread ||
                                             prof_drain_thread_has_finished(self->drain_thread)};
    for (guint i = 0; i < self->runs->len; i++) {
        Run *run = &g_array_index(self->runs, Run, i);
        ProfSegmentView *view = &run->view;
        ProfRunState state =
            i > 0 && run->has_ended ? PROF_RUN_EXITED : prof_segment_view_state(view);
        if (i == 0 || state == PROF_RUN_RUNNING)
            status.state = state;
        status.activity += state == PROF_RUN_RUNNING ? 1 + activity_of(view) : (uint64_t)1 << 40;
        run->has_ended = state != PROF_RUN_RUNNING;
        status.activity += prof_run_samples_count_versions(prof_run_id_of(view));
        if (run->has_ended && run->awaits_copy && !view->file->is_alive(view->file)) {
            prof_ended_copy_replace(view);
            run->awaits_copy = FALSE;
        }
    }
    return status;
}

ProfSnapshot *prof_run_set_read(ProfRunSet *self, const ProfSnapshot *earlier)
{
    ProfSnapshot *snapshot = prof_abort_if_null(prof_snapshot_new_like(earlier));
    for (guint i = 0; i < self->runs->len; i++)
        prof_abort_if_error(prof_snapshot_add_segment_again(
            snapshot, &g_array_index(self->runs, Run, i).view, earlier));
    if (snapshot->runs)
        prof_abort_if_false(
            prof_run_add_loss(snapshot->runs, PROF_LOSS_NO_SEGMENT, NULL, self->missing_count));
    return snapshot;
}

void prof_run_set_pause(ProfRunSet *self, gboolean paused)
{
    if (self->drain_thread)
        prof_drain_thread_set_paused(self->drain_thread, paused);
}

void prof_run_set_finish_draining(ProfRunSet *self)
{
    g_clear_pointer(&self->drain_thread, prof_drain_thread_finish);
}

#include "core/live/run-set.h"

#include "base/atomics.h"
#include "core/base/out-of-memory.h"
#include "core/live/drain-thread.h"
#include "core/live/folder-scanner.h"
#include "snapshot/read/read-segment.h"

#include <glib/gi18n.h>

struct ProfRunSet {
    gboolean reads_totals;
    GArray *views;                 /* (element-type ProfSegmentView) */
    ProfDrainThread *drain_thread; /* (nullable) */
    ProfFolderScanner *scanner;    /* (nullable) */
};

static void close_view(gpointer view)
{
    prof_segment_view_close(view);
}

ProfRunSet *prof_run_set_new(ProfRunSetOptions options)
{
    ProfRunSet *self = g_new0(ProfRunSet, 1);
    self->reads_totals = options.reads_totals;
    self->views = g_array_new(FALSE, FALSE, sizeof(ProfSegmentView));
    g_array_set_clear_func(self->views, close_view);
    if (options.history)
        self->drain_thread =
            prof_drain_thread_new(options.history, options.on_events, options.user_data);
    return self;
}

void prof_run_set_free(ProfRunSet *self)
{
    g_clear_pointer(&self->drain_thread, prof_drain_thread_free);
    g_clear_pointer(&self->scanner, prof_folder_scanner_free);
    g_array_unref(self->views);
    g_free(self);
}

gboolean prof_run_set_add(ProfRunSet *self, ProfSegmentView *view, GError **error)
{
    /* A script can leave more runs behind than a process may have files open. */
    if (prof_segment_view_state(view) != PROF_RUN_RUNNING)
        prof_segment_view_close_file(view);

    ProfSegmentView for_totals = {.fd = -1}, for_events;
    int result = self->reads_totals ? prof_segment_view_share(view, &for_totals) : 0;
    if (result == 0 && self->drain_thread)
        result = prof_segment_view_share(view, &for_events);
    if (result != 0) {
        prof_segment_view_close(&for_totals);
        g_set_error(error, G_IO_ERROR, g_io_error_from_errno(-result),
                    _("Cannot follow process %d: %s"), prof_segment_view_header(view)->pid,
                    g_strerror(-result));
        return FALSE;
    }
    if (self->reads_totals)
        g_array_append_val(self->views, for_totals);
    if (self->drain_thread)
        prof_drain_thread_add(self->drain_thread, for_events);
    return TRUE;
}

gboolean prof_run_set_open(ProfRunSet *self, const char *path, GError **error)
{
    g_auto(ProfSegmentView) view;
    return prof_segment_open(&view, path, error) && prof_run_set_add(self, &view, error);
}

static gboolean on_new_segment(const char *path, gpointer self)
{
    return prof_run_set_open(self, path, NULL);
}

void prof_run_set_watch_folder(ProfRunSet *self, const char *folder)
{
    self->scanner = prof_folder_scanner_new(folder, on_new_segment, self);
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
    if (self->scanner)
        prof_folder_scanner_scan(self->scanner, FALSE);
    ProfRunSetStatus status = {.state = PROF_RUN_EXITED,
                               .is_drained = !self->drain_thread ||
                                             prof_drain_thread_has_finished(self->drain_thread)};
    for (guint i = 0; i < self->views->len; i++) {
        ProfSegmentView *view = &g_array_index(self->views, ProfSegmentView, i);
        gboolean had_ended = i > 0 && view->fd < 0;
        ProfRunState state = had_ended ? PROF_RUN_EXITED : prof_segment_view_state(view);
        if (i == 0 || state == PROF_RUN_RUNNING)
            status.state = state;
        status.activity += state == PROF_RUN_RUNNING ? 1 + activity_of(view) : (uint64_t)1 << 40;
        if (state != PROF_RUN_RUNNING && view->fd >= 0)
            prof_segment_view_close_file(view);
    }
    return status;
}

ProfSnapshot *prof_run_set_read(ProfRunSet *self, const ProfSnapshot *earlier)
{
    ProfSnapshot *snapshot = prof_abort_if_null(prof_snapshot_new_like(earlier));
    for (guint i = 0; i < self->views->len; i++)
        prof_abort_if_error(prof_snapshot_add_segment_again(
            snapshot, &g_array_index(self->views, ProfSegmentView, i), earlier));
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

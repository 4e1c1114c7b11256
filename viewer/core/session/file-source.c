#include "core/session/file-source.h"

#include "core/formats/load.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* Past this, several CSV files are folded. Unfolded, they take about four times their size. */
#define MAX_MIB_KEPT_APART 128

static gboolean should_merge_runs(const GPtrArray *paths)
{
    goffset size = 0;
    for (guint i = 0; i < paths->len; i++) {
        GStatBuf status;
        if (!g_str_has_suffix(paths->pdata[i], ".prof") && g_stat(paths->pdata[i], &status) == 0)
            size += status.st_size;
    }
    return paths->len > 1 && size > (goffset)MAX_MIB_KEPT_APART << 20;
}

static gpointer open_files(gpointer data)
{
    ProfOpening *self = data;
    g_autoptr(GError) error = NULL;
    ProfLoadOptions how = {.merges_runs = should_merge_runs(self->paths),
                           .history = self->history,
                           .notices = self->notices,
                           .job = self->job};
    ProfSnapshot *snapshot = prof_load_sources(self->paths, &how, &error);
    if (snapshot && snapshot->has_merged_runs)
        g_ptr_array_insert(
            self->notices, 0,
            g_strdup_printf(_("These files have more than %d MiB, so their runs are merged as they "
                              "are read. They cannot be shown apart, or saved"),
                            MAX_MIB_KEPT_APART));
    self->has_events = self->history->lanes->len > 0;
    g_autoptr(ProfTimedSnapshot) timed = snapshot ? prof_timed_snapshot_new_saved(snapshot) : NULL;
    prof_job_finish(self->job);
    prof_follower_offer(self->follower, timed, error);
    return NULL;
}

ProfOpening *prof_opening_start(GPtrArray *paths, ProfHistory *history, ProfFollower *follower)
{
    ProfOpening *self = g_new(ProfOpening, 1);
    *self = (ProfOpening){
        .paths = g_ptr_array_ref(paths),
        .name =
            paths->len == 1
                ? g_filename_display_basename(paths->pdata[0])
                : g_strdup_printf(g_dngettext(NULL, "%u file", "%u files", paths->len), paths->len),
        .job = prof_job_new(_("Reading…")),
        .history = history,
        .follower = follower,
        .notices = g_ptr_array_new_with_free_func(g_free)};
    self->thread = g_thread_new("open-files", open_files, self);
    return self;
}

void prof_opening_free(ProfOpening *self)
{
    prof_job_cancel(self->job);
    g_thread_join(self->thread);
    prof_job_unref(self->job);
    g_ptr_array_unref(self->paths);
    g_ptr_array_unref(self->notices);
    g_free(self->name);
    g_free(self);
}

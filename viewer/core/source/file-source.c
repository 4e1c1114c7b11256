#include "core/source/file-source.h"

#include "core/base/display-format.h"
#include "core/formats/load.h"
#include "segment/ticks.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

/* Past this, the runs of several CSV files are merged as they are read, to save memory. */
#define MAX_MIB_KEPT_APART 128
#define MAX_NOTICES_SHOWN 3

struct _ProfFileSource {
    ProfSource parent_instance;
    GPtrArray *paths;
    char *name; /* of the file, or such as "4 files" */
    ProfJob *job;
    GThread *thread;

    /* The thread's own, until it has published the snapshot. */
    GPtrArray *notices;
    gboolean has_events;
};

G_DEFINE_FINAL_TYPE(ProfFileSource, prof_file_source, PROF_TYPE_SOURCE)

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

static gpointer read_files(gpointer data)
{
    ProfFileSource *self = data;
    g_autoptr(GError) error = NULL;
    ProfLoadOptions how = {.merges_runs = should_merge_runs(self->paths),
                           .history = prof_source_get_history(data),
                           .notices = self->notices,
                           .job = self->job};
    ProfSnapshot *snapshot = prof_load_sources(self->paths, &how, &error);
    if (snapshot && snapshot->has_merged_runs)
        g_ptr_array_insert(
            self->notices, 0,
            g_strdup_printf(_("These files have more than %d MiB, so their runs are merged as they "
                              "are read. They cannot be shown apart, or saved"),
                            MAX_MIB_KEPT_APART));
    self->has_events = how.history->lanes->len > 0;
    g_autoptr(ProfTimedSnapshot) timed = snapshot ? prof_timed_snapshot_new_saved(snapshot) : NULL;
    prof_job_finish(self->job);
    prof_source_publish(data, timed, error);
    return NULL;
}

ProfSource *prof_file_source_new(GPtrArray *paths)
{
    ProfFileSource *self = g_object_new(PROF_TYPE_FILE_SOURCE, NULL);
    self->paths = g_ptr_array_ref(paths);
    self->name =
        paths->len == 1
            ? g_filename_display_basename(paths->pdata[0])
            : g_strdup_printf(g_dngettext(NULL, "%u file", "%u files", paths->len), paths->len);
    self->job = prof_job_new(_("Reading…"));
    self->notices = g_ptr_array_new_with_free_func(g_free);
    self->thread = g_thread_new("read-files", read_files, self);
    return PROF_SOURCE(self);
}

static ProfJob *get_job(ProfSource *source)
{
    return PROF_FILE_SOURCE(source)->job;
}

static gboolean has_timeline(ProfSource *source, ProfSourceState state)
{
    return state.shown && PROF_FILE_SOURCE(source)->has_events;
}

static const char *get_name(ProfSource *source, ProfSourceState state G_GNUC_UNUSED)
{
    return PROF_FILE_SOURCE(source)->name;
}

static char *summarise_files(const ProfSnapshot *snapshot)
{
    const ProfRun *first = snapshot->runs;
    g_autoptr(GHashTable) rank_set = g_hash_table_new(NULL, NULL);
    guint runs = 0, dead = 0;
    uint64_t longest = 0;
    g_autoptr(GString) text =
        g_string_new(*first->program ? first->program : _("An unnamed program"));
    for (const ProfRun *run = first; run; run = run->next, runs++) {
        if (run->rank >= 0)
            g_hash_table_add(rank_set, GINT_TO_POINTER(run->rank));
        dead += run->state == PROF_RUN_DIED;
        longest = MAX(longest, run->elapsed);
    }
    guint ranks = g_hash_table_size(rank_set);
    if (ranks > 1)
        g_string_append_printf(text, g_dngettext(NULL, " · %u rank", " · %u ranks", ranks), ranks);
    else if (runs > 1)
        g_string_append_printf(text, g_dngettext(NULL, " · %u run", " · %u runs", runs), runs);
    else if (*first->host)
        g_string_append_printf(text, " · %s", first->host);
    if (!first->lacks_elapsed)
        g_string_append_printf(text, " · %s", prof_format_elapsed(longest).text);
    if (dead > 0 && runs > 1)
        g_string_append_printf(text, g_dngettext(NULL, " · %u died", " · %u died", dead), dead);
    else if (dead > 0 || first->state == PROF_RUN_RUNNING)
        g_string_append(text, dead > 0 ? _(" · it died") : _(" · it was still running"));
    g_autoptr(GDateTime) taken =
        g_date_time_new_from_unix_local((gint64)(first->taken_at / PROF_NS_PER_SECOND));
    g_autofree char *date =
        taken && first->taken_at ? g_date_time_format(taken, "%Y-%m-%d %H:%M") : NULL;
    if (date || *first->taken_as_written)
        g_string_append_printf(text, " · %s", date ? date : first->taken_as_written);
    return prof_dup_printable(text->str);
}

static ProfSourceStatus describe(ProfSource *source G_GNUC_UNUSED, ProfSourceState state)
{
    return (ProfSourceStatus){_("Saved"), PROF_RUN_EXITED, summarise_files(state.shown->snapshot),
                              NULL};
}

static char *dup_notice(ProfSource *source, ProfSourceState state G_GNUC_UNUSED)
{
    const GPtrArray *notices = PROF_FILE_SOURCE(source)->notices;
    if (notices->len == 0)
        return NULL;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(notices->len, MAX_NOTICES_SHOWN); i++) {
        g_autofree char *notice = prof_dup_printable(notices->pdata[i]);
        g_string_append_printf(text, "%s%s", i > 0 ? "\n" : "", notice);
    }
    if (notices->len > MAX_NOTICES_SHOWN)
        g_string_append(text, " …");
    return g_string_free(text, FALSE);
}

static void prof_file_source_finalize(GObject *object)
{
    ProfFileSource *self = PROF_FILE_SOURCE(object);
    g_cancellable_cancel(prof_job_get_cancellable(self->job));
    g_thread_join(self->thread);
    prof_job_unref(self->job);
    g_ptr_array_unref(self->paths);
    g_ptr_array_unref(self->notices);
    g_free(self->name);
    G_OBJECT_CLASS(prof_file_source_parent_class)->finalize(object);
}

static void prof_file_source_class_init(ProfFileSourceClass *class)
{
    ProfSourceClass *source_class = PROF_SOURCE_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = prof_file_source_finalize;
    source_class->is_saved = TRUE;
    source_class->get_job = get_job;
    source_class->has_timeline = has_timeline;
    source_class->get_name = get_name;
    source_class->describe = describe;
    source_class->dup_notice = dup_notice;
}

static void prof_file_source_init(ProfFileSource *self G_GNUC_UNUSED)
{
}

#include "cli/event-recorder.h"

#include "core/base/input-errors.h"
#include "core/discovery/source-lookup.h"
#include "core/formats/load.h"
#include "core/live/drain-thread.h"
#include "snapshot/read/read-run.h"

#include <errno.h>
#include <signal.h>

#define LOOK_US 5000
#define WRITE_US 20000

/* What waits for the disk. Past it, the oldest events are missed. */
#define TRACE_BUFFER_BYTES ((size_t)64 << 20)

/* One file, with a thread that writes it. */
typedef struct {
    char *file;
    const ProfFormat *format;
    int only_pid; /* if the file is named after one; or 0 */
    GPtrArray *paths;
    ProfHistory *history;
    ProfDrainThread *drain_thread;
    GThread *thread;
    gboolean is_ending; /* atomic; `paths` is then complete */
    ProfTraceCounts traced;
    GError *error;
} Tap;

struct ProfTaps {
    const ProfOutputs *outputs;
    const char *folder;
    GHashTable *known_paths;
    GHashTable *taps; /* by file */
    GThread *thread;
    gboolean is_ending; /* atomic */
    GError *error;
};

static gboolean streams(const Tap *tap)
{
    return g_str_equal(tap->format->name, "trace");
}

static int stream_trace(FILE *out, void *data)
{
    Tap *tap = data;
    ProfTrace *trace = prof_trace_begin(out);
    while (!g_atomic_int_get(&tap->is_ending)) {
        g_autoptr(ProfHistorySlice) slice = prof_history_slice_steal(tap->history);
        prof_trace_add(trace, slice, NULL);
        g_usleep(slice->event_count > 100000 ? 0 : WRITE_US);
    }
    g_autoptr(ProfHistorySlice) last = prof_history_slice_steal(tap->history);
    prof_trace_add(trace, last, NULL);
    g_autoptr(ProfSnapshot) snapshot = prof_load_sources(tap->paths, NULL, NULL);
    g_autoptr(ProfSnapshot) none = prof_abort_if_null(prof_snapshot_new());
    tap->traced = prof_trace_end(trace, last, snapshot ? snapshot : none);
    return snapshot ? 0 : -EIO;
}

static gpointer write_trace(gpointer data)
{
    Tap *tap = data;
    prof_export_save_with(stream_trace, tap, tap->file, &tap->error);
    return NULL;
}

static Tap *tap_new(const char *file, const ProfFormat *format, int only_pid)
{
    Tap *tap = g_new(Tap, 1);
    *tap = (Tap){.file = g_strdup(file),
                 .format = format,
                 .only_pid = only_pid,
                 .paths = g_ptr_array_new_with_free_func(g_free),
                 .history = NULL};
    tap->history = streams(tap) ? prof_history_new_buffer(TRACE_BUFFER_BYTES) : prof_history_new();
    tap->drain_thread = prof_drain_thread_new(tap->history, NULL, NULL);
    if (streams(tap)) {
        tap->thread = g_thread_new("write-trace", write_trace, tap);
    }
    return tap;
}

static void tap_finish(Tap *tap)
{
    prof_drain_thread_finish(g_steal_pointer(&tap->drain_thread));
    g_atomic_int_set(&tap->is_ending, TRUE);
    g_clear_pointer(&tap->thread, g_thread_join);
    g_autoptr(ProfSnapshot) snapshot =
        streams(tap) ? NULL : prof_load_sources(tap->paths, NULL, &tap->error);
    if (snapshot)
        prof_export_save(&(ProfExport){.snapshot = snapshot, .history = tap->history}, tap->format,
                         tap->file, &tap->error);
    g_clear_pointer(&tap->history, prof_history_free);
}

static void tap_free(gpointer data)
{
    Tap *tap = data;
    g_clear_error(&tap->error);
    g_ptr_array_unref(tap->paths);
    g_free(tap->file);
    g_free(tap);
}

static void add_to_taps(ProfTaps *self, const char *path, const ProfRun *run, GError **error)
{
    for (GStrv pattern = self->outputs->patterns; !*error && *pattern; pattern++) {
        const ProfFormat *format = prof_outputs_format_of(self->outputs, *pattern);
        g_autofree char *file = prof_outputs_dup_file(*pattern, run);
        if (format->needs != PROF_DETAIL_EVENTS)
            continue;
        Tap *tap = g_hash_table_lookup(self->taps, file);
        if (!tap) {
            tap = tap_new(file, format, prof_output_pattern_has(*pattern, 'p') ? run->pid : 0);
            g_hash_table_insert(self->taps, tap->file, tap);
        }
        if (!tap->drain_thread)
            prof_set_invalid_data(error, "Cannot save “%s” for two processes that had the same pid",
                                  file);
        else if (!g_ptr_array_find_with_equal_func(tap->paths, path, g_str_equal, NULL) &&
                 prof_drain_thread_add(tap->drain_thread, path, error))
            g_ptr_array_add(tap->paths, g_strdup(path));
    }
}

static void add_new_segments(ProfTaps *self)
{
    g_autoptr(GPtrArray) paths = prof_programs_list_segments(self->folder);
    for (guint i = 0; i < paths->len; i++) {
        if (!g_hash_table_add(self->known_paths, g_strdup(paths->pdata[i])))
            continue;
        g_autoptr(GError) error = NULL;
        g_auto(ProfSegmentView) view;
        ProfRun run = {0};
        if (prof_segment_open(&view, paths->pdata[i], &error)) {
            prof_run_read(&run, &view);
            add_to_taps(self, paths->pdata[i], &run, &error);
        }
        self->error = self->error ? self->error : g_steal_pointer(&error);
    }
}

/* A script can start more processes, one after another, than we may have files and threads. */
static void add_if_over(gpointer file G_GNUC_UNUSED, gpointer data, gpointer over)
{
    Tap *tap = data;
    if (tap->drain_thread && tap->only_pid > 0 &&
        prof_drain_thread_has_finished(tap->drain_thread) && kill(tap->only_pid, 0) != 0)
        g_ptr_array_add(over, tap);
}

static gpointer look_for_segments(gpointer data)
{
    ProfTaps *self = data;
    while (!g_atomic_int_get(&self->is_ending)) {
        gint64 start = g_get_monotonic_time();
        g_autoptr(GPtrArray) over = g_ptr_array_new();
        g_hash_table_foreach(self->taps, add_if_over, over);
        /* After that, since a process may have made one more run by exec() before it ended. */
        add_new_segments(self);
        gint64 spent = g_get_monotonic_time() - start;
        for (guint i = 0; i < over->len; i++)
            tap_finish(over->pdata[i]);
        g_usleep((gulong)CLAMP(10 * spent, LOOK_US, 40 * LOOK_US));
    }
    return NULL;
}

gboolean prof_taps_are_needed(const ProfOutputs *outputs)
{
    for (GStrv pattern = outputs->patterns; pattern && *pattern; pattern++)
        if (prof_outputs_format_of(outputs, *pattern)->needs == PROF_DETAIL_EVENTS)
            return TRUE;
    return FALSE;
}

ProfTaps *prof_taps_start(const ProfOutputs *outputs, const char *folder)
{
    ProfTaps *self = g_new(ProfTaps, 1);
    *self = (ProfTaps){.outputs = outputs,
                       .folder = folder,
                       .known_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .taps = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, tap_free)};
    self->thread = g_thread_new("find-segments", look_for_segments, self);
    return self;
}

gboolean prof_taps_finish(ProfTaps *self, GError **error)
{
    g_atomic_int_set(&self->is_ending, TRUE);
    g_thread_join(self->thread);
    add_new_segments(self);
    GHashTableIter iter;
    Tap *tap;
    for (g_hash_table_iter_init(&iter, self->taps);
         g_hash_table_iter_next(&iter, NULL, (gpointer *)&tap);) {
        if (tap->drain_thread)
            tap_finish(tap);
        if (!tap->error && streams(tap))
            prof_outputs_say_traced(tap->file, tap->traced);
        self->error = self->error ? self->error : g_steal_pointer(&tap->error);
    }
    gboolean ok = !self->error;
    if (!ok)
        g_propagate_error(error, self->error);
    g_hash_table_unref(self->taps);
    g_hash_table_unref(self->known_paths);
    g_free(self);
    return ok;
}

#include "cli/event-recorder.h"

#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"
#include "core/formats/load.h"
#include "core/live/folder-scanner.h"
#include "core/live/run-set.h"

#include <errno.h>
#include <signal.h>

#define SCAN_PERIOD_US 5000
#define WRITE_PERIOD_US 20000

/* The limit on events that wait to be written. Past it, the oldest are missed. */
#define TRACE_BUFFER_BYTES ((size_t)64 << 20)

/* One output file. A trace is written by its own thread as the events come; any other format is
 * saved at the end. */
typedef struct {
    char *file;
    const ProfFormat *format;
    int only_pid; /* the pid in the file's name, or 0 */
    GPtrArray *paths;
    ProfHistory *history;
    ProfRunSet *runs; /* NULL once the file is complete */
    GThread *thread;
    gboolean is_ending; /* atomic; `paths` is then complete */
    ProfTraceCounts traced;
    ProfExcess excess;
    GError *error;
} EventFile;

struct ProfEventRecorder {
    const ProfOutputs *outputs;
    ProfFolderScanner *scanner;
    GHashTable *files; /* EventFile, by file name */
    GThread *thread;
    gboolean is_ending; /* atomic */
    GError *error;
};

static gboolean is_streamed(const EventFile *output)
{
    return g_str_equal(output->format->name, "trace");
}

static int stream_trace(FILE *out, void *data)
{
    EventFile *output = data;
    ProfTrace *trace = prof_trace_begin(out);
    while (!g_atomic_int_get(&output->is_ending)) {
        g_autoptr(ProfHistorySlice) slice = prof_history_slice_steal(output->history);
        prof_trace_add(trace, slice, NULL);
        g_usleep(slice->event_count > 100000 ? 0 : WRITE_PERIOD_US);
    }
    g_autoptr(ProfHistorySlice) last = prof_history_slice_steal(output->history);
    prof_trace_add(trace, last, NULL);
    g_autoptr(ProfSnapshot) snapshot = prof_load_sources(output->paths, NULL, &output->error);
    g_autoptr(ProfSnapshot) empty = prof_abort_if_null(prof_snapshot_new());
    output->traced = prof_trace_end(trace, last, snapshot ? snapshot : empty);
    return snapshot ? 0 : -EIO;
}

static gpointer write_trace(gpointer data)
{
    EventFile *output = data;
    g_autoptr(GError) error = NULL;
    /* If the segments could not be read, stream_trace() has already given that as the cause. */
    if (!prof_export_save_with(stream_trace, output, output->file, &error) && !output->error)
        output->error = g_steal_pointer(&error);
    return NULL;
}

static EventFile *event_file_new(const char *file, const ProfFormat *format, int only_pid)
{
    EventFile *output = g_new(EventFile, 1);
    *output = (EventFile){.file = g_strdup(file),
                          .format = format,
                          .only_pid = only_pid,
                          .paths = g_ptr_array_new_with_free_func(g_free)};
    output->history =
        is_streamed(output) ? prof_history_new_buffer(TRACE_BUFFER_BYTES) : prof_history_new();
    output->runs = prof_run_set_new((ProfRunSetOptions){.history = output->history});
    if (is_streamed(output))
        output->thread = g_thread_new("write-trace", write_trace, output);
    return output;
}

static void event_file_finish(EventFile *output)
{
    prof_run_set_finish_draining(output->runs);
    g_clear_pointer(&output->runs, prof_run_set_free);
    g_atomic_int_set(&output->is_ending, TRUE);
    g_clear_pointer(&output->thread, g_thread_join);
    g_autoptr(ProfSnapshot) snapshot =
        is_streamed(output) ? NULL : prof_load_sources(output->paths, NULL, &output->error);
    ProfExport content = {.snapshot = snapshot, .history = output->history};
    if (snapshot && prof_export_save(&content, output->format, output->file, &output->error))
        output->excess = content.excess;
    g_clear_pointer(&output->history, prof_history_free);
}

static void event_file_free(gpointer data)
{
    EventFile *output = data;
    g_clear_error(&output->error);
    g_ptr_array_unref(output->paths);
    g_free(output->file);
    g_free(output);
}

static void add_to_files(ProfEventRecorder *self, const char *path, ProfSegmentView *view,
                         GError **error)
{
    ProfRun run = {0};
    prof_run_read(&run, view);
    for (GStrv pattern = self->outputs->patterns; !*error && *pattern; pattern++) {
        const ProfFormat *format = prof_outputs_format_of(self->outputs, *pattern);
        g_autofree char *file = prof_outputs_dup_file(*pattern, &run);
        if (format->needs != PROF_DETAIL_EVENTS)
            continue;
        EventFile *output = g_hash_table_lookup(self->files, file);
        if (!output) {
            output =
                event_file_new(file, format, prof_output_pattern_has(*pattern, 'p') ? run.pid : 0);
            g_hash_table_insert(self->files, output->file, output);
        }
        if (!output->runs)
            prof_set_invalid_data(error, "Cannot save “%s” for two processes that had the same pid",
                                  file);
        else if (!g_ptr_array_find_with_equal_func(output->paths, path, g_str_equal, NULL) &&
                 prof_run_set_add(output->runs, view, error))
            g_ptr_array_add(output->paths, g_strdup(path));
    }
}

static gboolean on_new_segment(const char *path, gpointer data)
{
    ProfEventRecorder *self = data;
    g_autoptr(GError) error = NULL;
    g_auto(ProfSegmentView) view;
    if (prof_segment_open(&view, path, &error))
        add_to_files(self, path, &view, &error);
    self->error = self->error ? self->error : g_steal_pointer(&error);
    return TRUE;
}

/* A file is finished as soon as its process has ended: a script can start more processes, one after
 * another, than the limits on open files and threads allow. */
static void collect_if_ended(gpointer file G_GNUC_UNUSED, gpointer data, gpointer ended)
{
    EventFile *output = data;
    if (output->runs && output->only_pid > 0 && prof_run_set_poll(output->runs).is_drained &&
        kill(output->only_pid, 0) != 0)
        g_ptr_array_add(ended, output);
}

static gpointer scan_for_segments(gpointer data)
{
    ProfEventRecorder *self = data;
    while (!g_atomic_int_get(&self->is_ending)) {
        gint64 start = g_get_monotonic_time();
        g_autoptr(GPtrArray) ended = g_ptr_array_new();
        g_hash_table_foreach(self->files, collect_if_ended, ended);
        /* Scan before finishing those files, since a process may have started one more run by
         * exec() before it ended. */
        prof_folder_scanner_scan(self->scanner, ended->len > 0);
        gint64 spent = g_get_monotonic_time() - start;
        for (guint i = 0; i < ended->len; i++)
            event_file_finish(ended->pdata[i]);
        g_usleep((gulong)CLAMP(10 * spent, SCAN_PERIOD_US, 40 * SCAN_PERIOD_US));
    }
    return NULL;
}

gboolean prof_event_recorder_is_needed(const ProfOutputs *outputs)
{
    for (GStrv pattern = outputs->patterns; pattern && *pattern; pattern++)
        if (prof_outputs_format_of(outputs, *pattern)->needs == PROF_DETAIL_EVENTS)
            return TRUE;
    return FALSE;
}

ProfEventRecorder *prof_event_recorder_start(const ProfOutputs *outputs, const char *folder)
{
    ProfEventRecorder *self = g_new(ProfEventRecorder, 1);
    *self = (ProfEventRecorder){
        .outputs = outputs,
        .scanner = prof_folder_scanner_new(folder, on_new_segment, self),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, event_file_free)};
    self->thread = g_thread_new("find-segments", scan_for_segments, self);
    return self;
}

gboolean prof_event_recorder_finish(ProfEventRecorder *self, GError **error)
{
    g_atomic_int_set(&self->is_ending, TRUE);
    g_thread_join(self->thread);
    prof_folder_scanner_scan(self->scanner, TRUE);
    GHashTableIter iter;
    EventFile *output;
    for (g_hash_table_iter_init(&iter, self->files);
         g_hash_table_iter_next(&iter, NULL, (gpointer *)&output);) {
        if (output->runs)
            event_file_finish(output);
        if (!output->error && is_streamed(output))
            prof_outputs_say_traced(output->file, output->traced);
        prof_outputs_say_excess(output->file, output->excess);
        self->error = self->error ? self->error : g_steal_pointer(&output->error);
    }
    gboolean ok = !self->error;
    if (!ok)
        g_propagate_error(error, self->error);
    g_hash_table_unref(self->files);
    prof_folder_scanner_free(self->scanner);
    g_free(self);
    return ok;
}

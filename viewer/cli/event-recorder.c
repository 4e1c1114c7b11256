#include "cli/event-recorder.h"

#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"
#include "core/live/run-set.h"

#include <errno.h>
#include <signal.h>

#define POLL_PERIOD_US 20000
#define WRITE_PERIOD_US 20000

/* The limit on events that wait to be written. Past it, the oldest are missed. */
#define TRACE_BUFFER_BYTES ((size_t)64 << 20)

/* One output file. A trace is written by its own thread as the events come; any other format is
 * saved at the end. */
typedef struct {
    char *file;
    const ProfFormat *format;
    int only_pid; /* the pid in the file's name, or 0 */
    ProfHistory *history;
    ProfRunSet *runs; /* NULL once the file is complete */
    ProfSnapshot *totals;
    GThread *thread;
    gboolean is_ending; /* atomic; `totals` is then set */
    ProfTraceCounts traced;
    ProfExcess excess;
    GError *error;
} EventFile;

struct ProfEventRecorder {
    const ProfOutputs *outputs;
    ProfRunKeeper *keeper;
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
    output->traced = prof_trace_end(trace, last, output->totals);
    return 0;
}

static gpointer write_trace(gpointer data)
{
    EventFile *output = data;
    prof_export_save_with(stream_trace, output, output->file, &output->error);
    return NULL;
}

static EventFile *event_file_new(const char *file, const ProfFormat *format, int only_pid)
{
    EventFile *output = g_new(EventFile, 1);
    *output = (EventFile){.file = g_strdup(file), .format = format, .only_pid = only_pid};
    output->history =
        is_streamed(output) ? prof_history_new_buffer(TRACE_BUFFER_BYTES) : prof_history_new();
    output->runs =
        prof_run_set_new((ProfRunSetOptions){.reads_totals = TRUE, .history = output->history});
    if (is_streamed(output))
        output->thread = g_thread_new("write-trace", write_trace, output);
    return output;
}

static void event_file_finish(EventFile *output)
{
    prof_run_set_finish_draining(output->runs);
    output->totals = prof_run_set_read(output->runs, NULL);
    g_clear_pointer(&output->runs, prof_run_set_free);
    g_atomic_int_set(&output->is_ending, TRUE);
    g_clear_pointer(&output->thread, g_thread_join);
    ProfExport content = {.snapshot = output->totals, .history = output->history};
    if (!is_streamed(output) &&
        prof_export_save(&content, output->format, output->file, &output->error))
        output->excess = content.excess;
    g_clear_pointer(&output->totals, prof_snapshot_free);
    g_clear_pointer(&output->history, prof_history_free);
}

static void event_file_free(gpointer data)
{
    EventFile *output = data;
    g_clear_error(&output->error);
    g_free(output->file);
    g_free(output);
}

static void add_to_files(ProfEventRecorder *self, ProfSegmentView *view)
{
    ProfRun run = {0};
    prof_run_read(&run, view);
    g_autoptr(GPtrArray) added_to = g_ptr_array_new();
    for (GStrv pattern = self->outputs->patterns; *pattern; pattern++) {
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
        if (output->runs && !g_ptr_array_find(added_to, output, NULL))
            prof_run_set_add_launched(output->runs, view);
        else if (!output->runs && !self->error)
            prof_set_invalid_data(&self->error,
                                  "Cannot save “%s” for two processes that had the same pid", file);
        g_ptr_array_add(added_to, output);
    }
}

/* Waits up to `timeout_us` for the first. */
static void add_new_runs(ProfEventRecorder *self, gint64 timeout_us)
{
    for (ProfSegmentView view; prof_run_keeper_pop_view(self->keeper, &view, timeout_us);
         timeout_us = 0) {
        add_to_files(self, &view);
        prof_segment_view_close(&view);
    }
}

/* A file is finished as soon as its process has ended: a script can start more processes, one after
 * another, than the limits on open files and threads allow. */
static void poll_file(gpointer file G_GNUC_UNUSED, gpointer data, gpointer ended)
{
    EventFile *output = data;
    if (output->runs && prof_run_set_poll(output->runs).is_drained && output->only_pid > 0 &&
        kill(output->only_pid, 0) != 0)
        g_ptr_array_add(ended, output);
}

/* Returns when it is next due. */
static gint64 poll_files(ProfEventRecorder *self)
{
    gint64 start = g_get_monotonic_time();
    g_autoptr(GPtrArray) ended = g_ptr_array_new();
    g_hash_table_foreach(self->files, poll_file, ended);
    /* A process may have started one more run by exec() before it ended. */
    if (ended->len > 0) {
        prof_run_keeper_catch_up(self->keeper);
        add_new_runs(self, 0);
    }
    gint64 spent = g_get_monotonic_time() - start;
    for (guint i = 0; i < ended->len; i++)
        event_file_finish(ended->pdata[i]);
    return start + CLAMP(5 * spent, POLL_PERIOD_US, 10 * POLL_PERIOD_US);
}

static gpointer follow_runs(gpointer data)
{
    ProfEventRecorder *self = data;
    for (gint64 due_at = 0; !g_atomic_int_get(&self->is_ending);) {
        add_new_runs(self, POLL_PERIOD_US);
        if (g_get_monotonic_time() >= due_at)
            due_at = poll_files(self);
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

ProfEventRecorder *prof_event_recorder_start(const ProfOutputs *outputs, ProfRunKeeper *keeper)
{
    ProfEventRecorder *self = g_new(ProfEventRecorder, 1);
    *self = (ProfEventRecorder){
        .outputs = outputs,
        .keeper = keeper,
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, event_file_free)};
    self->thread = g_thread_new("follow-runs", follow_runs, self);
    return self;
}

gboolean prof_event_recorder_finish(ProfEventRecorder *self, GError **error)
{
    g_atomic_int_set(&self->is_ending, TRUE);
    g_thread_join(self->thread);
    add_new_runs(self, 0);
    guint unviewed = prof_run_keeper_count_unviewed(self->keeper);
    if (unviewed > 0 && !self->error)
        prof_set_invalid_data(
            &self->error,
            "Cannot follow the events of %u of the processes: there was too little "
            "memory to map their segments, or they need a newer libprof",
            unviewed);
    GHashTableIter iter;
    EventFile *output;
    for (g_hash_table_iter_init(&iter, self->files);
         g_hash_table_iter_next(&iter, NULL, (gpointer *)&output);) {
        if (output->runs && output->only_pid == 0)
            prof_run_set_count_missing(output->runs,
                                       prof_run_keeper_count_unrecorded(self->keeper) + unviewed);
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
    g_free(self);
    return ok;
}

#include "core/formats/load.h"

#include "core/base/input-errors.h"
#include "core/discovery/source-lookup.h"
#include "core/formats/csv/csv-import.h"
#include "core/formats/import/file-type.h"
#include "core/formats/import/folded-import.h"
#include "core/formats/import/trace-import.h"
#include "core/formats/prof/history-reader.h"
#include "core/formats/prof/snapshot-format.h"
#include "core/formats/snapshot-merger.h"
#include "core/live/ring-drain.h"
#include "snapshot/read/read-segment.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/stat.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

typedef struct {
    ProfLoadOptions options;
    ProfSnapshotMerger *merger;
    GPtrArray *notices;    /* of the file being read */
    GHashTable *files;     /* those read so far, since a CSV file may lack its runs' ids */
    size_t history_budget; /* the history's own limit */
} Loader;

/* When the first run began, which is the origin of a history's timestamps. */
static uint64_t first_run_start(const Loader *self, const ProfSnapshot *part,
                                const guint8 *is_wanted)
{
    const ProfRun *first = prof_snapshot_merger_get_first_run(self->merger);
    for (const ProfRun *run = part->runs; run && !first; run = run->next)
        first = *is_wanted++ ? run : NULL;
    return first ? first->started_at : 0;
}

static GByteArray *choose_runs(Loader *self, const ProfSnapshot *part)
{
    GByteArray *is_wanted = g_byte_array_new();
    gboolean has_repeat = FALSE;
    for (const ProfRun *run = part->runs; run; run = run->next) {
        gboolean is_repeat = prof_snapshot_merger_has_run(self->merger, run);
        guint8 wants =
            !is_repeat && (!self->options.wants || self->options.wants(run, self->options.data));
        g_byte_array_append(is_wanted, &wants, 1);
        has_repeat |= is_repeat;
    }
    if (has_repeat)
        g_ptr_array_add(self->notices, g_strdup(_("it repeats a run from an earlier source, which "
                                                  "counts once, as it was there")));
    return is_wanted;
}

static gboolean load_segment(Loader *self, const char *path, GError **error)
{
    g_auto(ProfSegmentView) view;
    if (!prof_segment_open(&view, path, error))
        return FALSE;
    view.is_read_once = true;
    ProfSnapshot *part = prof_abort_if_null(prof_snapshot_new());
    prof_abort_if_error(prof_snapshot_add_segment(part, &view));
    g_autoptr(GByteArray) is_wanted = choose_runs(self, part);
    if (self->options.history && is_wanted->data[0]) {
        g_autoptr(ProfRingDrain) drain = prof_ring_drain_new(
            self->options.history, prof_snapshot_merger_count_runs(self->merger), &view,
            first_run_start(self, part, is_wanted->data));
        prof_ring_drain_finish(drain);
    }
    /* Unmap before the merge, which builds a second tree, to lower the peak of memory. */
    prof_segment_view_close(&view);
    return prof_snapshot_merger_add(self->merger, part, is_wanted->data, error);
}

/* `part` is (nullable) (transfer full). */
static gboolean add_part(Loader *self, ProfSnapshot *part, GError **error)
{
    g_autoptr(GByteArray) is_wanted = part ? choose_runs(self, part) : NULL;
    return part && prof_snapshot_merger_add(self->merger, part, is_wanted->data, error);
}

static gboolean load_csv(Loader *self, const char *path, GError **error)
{
    size_t length;
    g_autofree char *text = NULL;
    ProfSnapshot *part =
        g_file_get_contents(path, &text, &length, error)
            ? prof_csv_import(text, length, self->notices, self->options.job, error)
            : NULL;
    g_clear_pointer(&text, g_free);
    return add_part(self, part, error);
}

typedef struct {
    FILE *file;
    uint64_t size, done;
    GByteArray *buffer;
} ChunkFile;

static gboolean read_chunk(ChunkFile *from, ProfWireChunk *chunk)
{
    GByteArray *buffer = g_byte_array_set_size(from->buffer, PROF_CHUNK_HEADER_SIZE);
    if (fread(buffer->data, PROF_CHUNK_HEADER_SIZE, 1, from->file) != 1)
        return FALSE;
    uint32_t length = prof_unpack_chunk_length(buffer->data);
    from->done += PROF_CHUNK_HEADER_SIZE + (uint64_t)length;
    if (from->done > from->size || length > PROF_MAX_CHUNK_BYTES)
        return FALSE;
    g_byte_array_set_size(buffer, PROF_CHUNK_HEADER_SIZE + length);
    return fread(buffer->data + PROF_CHUNK_HEADER_SIZE, 1, length, from->file) == length &&
           prof_unpack_chunk(&(ProfUnpacker){buffer->data, buffer->data + buffer->len, FALSE},
                             chunk);
}

static void load_history(Loader *self, ChunkFile *from, const ProfSnapshot *part,
                         const guint8 *is_wanted, ProfOriginMap *origins)
{
    __int128 shift = (__int128)part->runs->started_at - first_run_start(self, part, is_wanted);
    g_autoptr(ProfHistoryReader) reader =
        prof_history_reader_new(self->options.history, origins, prof_timestamp_clamp(shift));
    guint number = prof_snapshot_merger_count_runs(self->merger);
    for (const ProfRun *run = part->runs; run; run = run->next, number += *is_wanted++)
        prof_history_reader_add_run(reader, *is_wanted ? run : NULL, number);

    ProfWireChunk chunk = {0};
    while (chunk.type != PROF_WIRE_DONE && !chunk.body.is_broken && read_chunk(from, &chunk) &&
           prof_job_report(self->options.job, from->done, from->size))
        prof_history_read(reader, &chunk);
    if (chunk.type != PROF_WIRE_DONE) {
        prof_history_read(reader, &(ProfWireChunk){.type = PROF_WIRE_DONE});
        g_ptr_array_add(self->notices,
                        g_strdup(_("it is cut short or damaged. Its figures are whole, "
                                   "but its timeline is not")));
    }
}

static gboolean load_prof(Loader *self, FILE *file, uint64_t size, GError **error)
{
    g_autoptr(GByteArray) buffer = g_byte_array_new();
    g_autoptr(ProfOriginMap) origins = prof_origin_map_new();
    ChunkFile from = {file, size, PROF_WIRE_START_SIZE, buffer};
    ProfWireChunk chunk = {0};
    while (chunk.type != PROF_WIRE_SNAPSHOT)
        if (!read_chunk(&from, &chunk))
            return prof_set_invalid_data(error, _("it is cut short"));
    ProfSnapshot *part = prof_unpack_snapshot(&chunk.body, NULL, origins);
    if (!part)
        return prof_set_invalid_data(error, _("it is damaged, or has more than %d paths"),
                                     PROF_MAX_MERGED_PATHS);
    g_autoptr(GByteArray) is_wanted = choose_runs(self, part);
    if (self->options.history)
        load_history(self, &from, part, is_wanted->data, origins);
    return prof_snapshot_merger_add(self->merger, part, is_wanted->data, error);
}

/* A trace may be of any size, so it gets only the history's usual room. */
static ProfSnapshot *import_trace(Loader *self, ProfInputFile *file, GError **error)
{
    const ProfLoadOptions *options = &self->options;
    ProfHistory *history = options->history;
    if (history)
        prof_history_set_limit(history, history->bytes + self->history_budget);
    ProfSnapshot *part = prof_trace_import(
        file,
        &(ProfTraceImport){history, prof_snapshot_merger_count_runs(self->merger), options->wants,
                           options->data, self->notices, options->job},
        error);
    if (history)
        prof_history_set_limit(history, (size_t)PROF_MAX_PROF_MIB << 20);
    return part;
}

static gboolean check_size(const struct stat *status, int max_mib, GError **error)
{
    return status->st_size <= (off_t)max_mib << 20 ||
           prof_set_invalid_data(error, _("it is larger than %d MiB"), max_mib);
}

/* Tells the format from the file's first bytes, since files get renamed. */
static gboolean load_file(Loader *self, const char *path, GError **error)
{
    struct stat status;
    gboolean exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return prof_set_invalid_data(error, _("it is not a plain file"));
    if (exists &&
        !g_hash_table_add(self->files, g_strdup_printf("%ju %ju", (uintmax_t)status.st_dev,
                                                       (uintmax_t)status.st_ino)))
        return TRUE;
    g_autoptr(FILE) file = exists ? fopen(path, "rbe") : NULL;
    if (!file)
        return prof_set_invalid_data(error, "%s", g_strerror(errno));
    char start[PROF_WIRE_START_SIZE] = "";
    if (fread(start, 1, sizeof start, file) > 0 &&
        memcmp(start, PROF_WIRE_MAGIC, PROF_WIRE_MAGIC_SIZE) == 0)
        return check_size(&status, PROF_MAX_PROF_MIB, error) &&
               prof_unpack_check_version(start, error) &&
               load_prof(self, file, (uint64_t)status.st_size, error);
    if (memcmp(start, PROF_SEG_MAGIC, sizeof PROF_SEG_MAGIC) == 0)
        return load_segment(self, path, error);
    g_autoptr(ProfInputFile) input = prof_input_file_open(path, self->options.job, error);
    ProfFileType type;
    if (!input || !prof_file_type_of(input, path, &type, error))
        return FALSE;
    if (type != PROF_FILE_OTHER)
        return add_part(self,
                        type == PROF_FILE_TRACE ? import_trace(self, input, error)
                                                : prof_folded_import(input, self->notices, error),
                        error);
    if (g_str_has_suffix(path, ".prof"))
        return prof_set_invalid_data(error, _("it is not one of libprof’s .prof files"));
    return check_size(&status, PROF_MAX_CSV_MIB, error) && load_csv(self, path, error);
}

static gboolean load_source(Loader *self, const char *path, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    gboolean is_segment = prof_is_segment_path(path);
    g_ptr_array_set_size(self->notices, 0);
    if (!(is_segment ? load_segment(self, path, error) : load_file(self, path, error))) {
        if (!is_segment)
            g_prefix_error(error, _("Cannot read “%s”: "), name);
        return FALSE;
    }
    for (guint i = 0; self->options.notices && i < self->notices->len; i++)
        g_ptr_array_add(self->options.notices,
                        g_strdup_printf(_("“%s”: %s"), name, (char *)self->notices->pdata[i]));
    return TRUE;
}

static int compare_csv_last(gconstpointer a, gconstpointer b)
{
    return g_str_has_suffix(*(char *const *)a, ".csv") -
           g_str_has_suffix(*(char *const *)b, ".csv");
}

ProfSnapshot *prof_load_sources(const GPtrArray *paths, const ProfLoadOptions *options,
                                GError **error)
{
    ProfLoadOptions resolved = options ? *options : (ProfLoadOptions){0};
    resolved.history = resolved.merges_runs ? NULL : resolved.history;
    size_t history_budget = resolved.history ? resolved.history->max_bytes : 0;
    /* Raise the limit, so that no event of a saved file is discarded when it is opened. */
    if (resolved.history)
        prof_history_set_limit(resolved.history, (size_t)PROF_MAX_PROF_MIB << 20);
    g_autoptr(ProfSnapshotMerger) merger = prof_snapshot_merger_new(resolved.merges_runs);
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Loader self = {resolved, merger, notices, files, history_budget};
    /* Only the first copy of a run counts, so CSV files, which have no events, go last. */
    g_autoptr(GPtrArray) in_order = g_ptr_array_new();
    g_ptr_array_extend(in_order, (GPtrArray *)paths, NULL, NULL);
    if (resolved.history)
        g_ptr_array_sort(in_order, compare_csv_last);
    guint known_notices = resolved.notices ? resolved.notices->len : 0;
    for (guint i = 0; i < paths->len; i++) {
        prof_job_begin_part(self.options.job, i, paths->len);
        if (!load_source(&self, in_order->pdata[i], error))
            return NULL;
        if (!prof_job_report(self.options.job, 1, 1) &&
            g_cancellable_set_error_if_cancelled(prof_job_get_cancellable(self.options.job), error))
            return NULL;
    }
    if (prof_snapshot_merger_has_scattered_rank(merger)) {
        if (resolved.notices)
            g_ptr_array_set_size(resolved.notices, (int)known_notices);
        resolved.merges_runs = FALSE;
        return prof_load_sources(paths, &resolved, error);
    }
    int missing = prof_snapshot_merger_find_missing_rank(merger);
    if (missing >= 0 && resolved.notices)
        g_ptr_array_add(
            resolved.notices,
            g_strdup_printf(_("Rank %d is not among these, although higher ones are"), missing));
    return prof_snapshot_merger_finish(merger);
}

ProfSnapshot *prof_load_one(const char *path, const ProfLoadOptions *options, GError **error)
{
    return prof_load_sources(&(GPtrArray){(gpointer *)&path, 1}, options, error);
}

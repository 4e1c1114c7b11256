#include "core/formats/export.h"

#include "core/base/terminal.h"
#include "core/formats/folded-stacks.h"
#include "core/formats/prof/history-writer.h"
#include "core/formats/prof/snapshot-format.h"
#include "snapshot/output/csv-writer.h"
#include "snapshot/report/report.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <stdio_ext.h>
#include <unistd.h>

static int write_report(FILE *out, const ProfExport *content, bool is_flat)
{
    ProfReportOptions options = content->report;
    options.is_flat = is_flat;
    options.has_colour = prof_report_wants_colour(out);
    options.height = isatty(fileno(out)) ? options.height : 0;
    options.width = options.height > 0 ? prof_terminal_size(fileno(out)).columns : 0;
    return prof_report_write(out, content->snapshot, &options);
}

static int write_tree(FILE *out, ProfExport *content)
{
    return write_report(out, content, false);
}

static int write_table(FILE *out, ProfExport *content)
{
    return write_report(out, content, true);
}

/* Measures what goes to `out`, which may be a pipe. */
typedef struct {
    FILE *out;
    ProfJob *job; /* (nullable) is told the share of the rows that has been written */
    uint64_t bytes, rows, expected_rows;
} Meter;

static ssize_t measure_and_write(void *data, const char *bytes, size_t length)
{
    Meter *meter = data;
    meter->bytes += length;
    for (size_t i = 0; meter->job && i < length; i++)
        meter->rows += bytes[i] == '\n';
    if (prof_job_report(meter->job, meter->rows, meter->expected_rows))
        fwrite(bytes, 1, length, meter->out);
    return (ssize_t)length;
}

static FILE *open_meter(Meter *meter)
{
    FILE *metered = fopencookie(meter, "w", (cookie_io_functions_t){.write = measure_and_write});
    if (metered)
        __fsetlocking(metered, FSETLOCKING_BYCALLER); /* locking is most of a fputc() */
    return metered;
}

static int write_csv(FILE *out, ProfExport *content)
{
    if (isatty(fileno(out)))
        return prof_csv_write(out, content->snapshot);
    Meter meter = {.out = out, .job = content->job};
    for (const ProfNode *node = content->snapshot->tracks->top; node; node = prof_node_next(node)) {
        meter.expected_rows++;
        for (const ProfMetric *metric = prof_node_metrics(node); metric; metric = metric->next)
            meter.expected_rows++;
    }
    FILE *metered = open_meter(&meter);
    if (!metered)
        return -ENOMEM;
    int result = prof_csv_write(metered, content->snapshot);
    fclose(metered);
    content->excess = prof_csv_find_excess(content->snapshot, meter.bytes);
    return result;
}

static int write_folded(FILE *out, ProfExport *content)
{
    prof_folded_stacks_write(out, content->snapshot);
    return 0;
}

static int write_trace(FILE *out, ProfExport *content)
{
    ProfTrace *trace = prof_trace_begin(out);
    g_autoptr(ProfHistorySlice) copy =
        content->slice ? NULL : prof_history_slice_copy(content->history);
    const ProfHistorySlice *slice = copy ? copy : content->slice;
    prof_trace_add(trace, slice, content->job);
    content->traced = prof_trace_end(trace, slice, content->snapshot);
    return 0;
}

static int write_prof(FILE *out, ProfExport *content)
{
    if (isatty(fileno(out)))
        return -ENOTSUP;
    g_autoptr(GString) start = g_string_new(NULL);
    prof_pack_start(start, PROF_WIRE_VERSION);
    prof_pack_snapshot(start, content->snapshot, NULL);
    if (start->len > PROF_MAX_CHUNK_BYTES)
        return -EFBIG;
    Meter meter = {.out = out};
    FILE *metered = open_meter(&meter);
    if (!metered)
        return -ENOMEM;
    fwrite(start->str, 1, start->len, metered);
    g_autoptr(ProfHistorySlice) copy =
        content->slice ? NULL : prof_history_slice_copy(content->history);
    const ProfHistorySlice *slice = copy ? copy : content->slice;
    g_autoptr(ProfHistoryWriter) writer = prof_history_writer_new();
    prof_history_write(writer, metered, slice, content->job);
    fclose(metered);
    content->excess = prof_file_find_excess(content->snapshot, slice, meter.bytes);
    return 0;
}

static const ProfFormat formats[] = {
    {"tree", ".txt", PROF_DETAIL_MERGED, write_tree},
    {"table", ".txt", PROF_DETAIL_MERGED, write_table},
    {"csv", ".csv", PROF_DETAIL_RUNS, write_csv},
    {"folded", ".folded", PROF_DETAIL_MERGED, write_folded},
    {"trace", ".json", PROF_DETAIL_EVENTS, write_trace},
    {"prof", ".prof", PROF_DETAIL_EVENTS, write_prof},
};

const ProfFormat *prof_format_by_name(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(name, formats[i].name) == 0)
            return &formats[i];
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                _("There is no format “%s”. Choose %s"), name, PROF_FORMAT_NAMES);
    return NULL;
}

const ProfFormat *prof_format_for_path(const char *path, const ProfFormat *preferred,
                                       GError **error)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    if (preferred && g_str_has_suffix(lower, preferred->ending))
        return preferred;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_str_has_suffix(lower, formats[i].ending))
            return &formats[i];
    if (!preferred)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                    _("Cannot tell the format of “%s”. End its name with .csv, .prof, .json, "
                      ".folded or .txt"),
                    path);
    return preferred;
}

static gboolean check_errno(int errno_value, const char *path, GError **error)
{
    if (errno_value != 0) {
        g_autofree char *name = g_filename_display_name(path);
        g_set_error(error, G_IO_ERROR, g_io_error_from_errno(errno_value),
                    _("Cannot save “%s”: %s"), name, g_strerror(errno_value));
    }
    return errno_value == 0;
}

gboolean prof_export_check_path(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return check_errno(EISDIR, path, error);
    g_autofree char *folder = g_path_get_dirname(path);
    const char *needed = g_file_test(path, G_FILE_TEST_EXISTS) ? path : folder;
    return check_errno(access(needed, W_OK) == 0 ? 0 : errno, path, error);
}

gboolean prof_export_save_with(ProfWriteFunc write, void *data, const char *path, GError **error)
{
    return check_errno(-prof_output_save(path, write, data), path, error);
}

typedef struct {
    ProfExport *content;
    const ProfFormat *format;
} Save;

static int write_unless_cancelled(FILE *out, void *data)
{
    const Save *save = data;
    /* The viewer's numbers follow the locale, but a file's must not. glibc's "C" locale needs no
     * freeing. */
    locale_t previous = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    int result = save->format->write(out, save->content);
    uselocale(previous);
    return g_cancellable_is_cancelled(prof_job_get_cancellable(save->content->job)) ? -ECANCELED
                                                                                    : result;
}

gboolean prof_export_save(ProfExport *content, const ProfFormat *format, const char *path,
                          GError **error)
{
    return prof_export_save_with(write_unless_cancelled, &(Save){content, format}, path, error);
}

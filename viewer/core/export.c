#include "core/export.h"

#include "snapshot/csv.h"
#include "snapshot/report.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

static const ProfFormat formats[] = {
    {"tree", ".txt", prof_report_write_tree},
    {"table", ".txt", prof_report_write_table},
    {"csv", ".csv", prof_csv_write},
};

const ProfFormat *prof_format_by_name(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strcasecmp(name, formats[i].name) == 0)
            return &formats[i];
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                _("There is no format “%s”. Choose tree, table or csv"), name);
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
                    _("Cannot tell the format of “%s”. End its name with .csv or .txt"), path);
    return preferred;
}

static gboolean succeeded(int errno_value, const char *path, GError **error)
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
        return succeeded(EISDIR, path, error);
    g_autofree char *folder = g_path_get_dirname(path);
    const char *needed = g_file_test(path, G_FILE_TEST_EXISTS) ? path : folder;
    return succeeded(access(needed, W_OK) == 0 ? 0 : errno, path, error);
}

gboolean prof_export_save(const ProfSnapshot *snapshot, const ProfFormat *format, const char *path,
                          GError **error)
{
    return succeeded(-prof_output_save(path, format->write, snapshot), path, error);
}

typedef struct {
    ProfJob *job;
    FILE *out;
    uint64_t rows, expected_rows;
} Watch;

/* A format's function has no place for data of ours. */
static _Thread_local ProfJob *job_of_thread;

static ssize_t count_and_pass_on(void *data, const char *bytes, size_t length)
{
    Watch *watch = data;
    for (size_t i = 0; i < length; i++)
        watch->rows += bytes[i] == '\n';
    if (prof_job_report(watch->job, watch->rows, watch->expected_rows))
        fwrite(bytes, 1, length, watch->out);
    return (ssize_t)length;
}

static int write_watched(FILE *out, const ProfSnapshot *snapshot)
{
    Watch watch = {job_of_thread, out, 0, 0};
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node)) {
        watch.expected_rows++;
        for (const ProfMetric *metric = node->metrics; metric; metric = metric->next)
            watch.expected_rows++;
    }
    FILE *counted = fopencookie(&watch, "w", (cookie_io_functions_t){.write = count_and_pass_on});
    int result = counted ? prof_csv_write(counted, snapshot) : -ENOMEM;
    if (counted)
        fclose(counted);
    return prof_job_is_cancelled(watch.job) ? -ECANCELED : result;
}

gboolean prof_export_save_csv(const ProfSnapshot *snapshot, const char *path, ProfJob *job,
                              GError **error)
{
    job_of_thread = job;
    return succeeded(-prof_output_save(path, write_watched, snapshot), path, error);
}

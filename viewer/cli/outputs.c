#include "cli/outputs.h"

#include "cli/commands.h"
#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"
#include "core/formats/load.h"

#include <inttypes.h>
#include <unistd.h>

void prof_outputs_clear(ProfOutputs *outputs)
{
    g_free(outputs->format_name);
    g_strfreev(outputs->patterns);
    prof_report_flags_clear(&outputs->report);
}

void prof_outputs_add_options(ProfOutputs *outputs, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        {"format", 'f', 0, G_OPTION_ARG_STRING, &outputs->format_name, PROF_FORMAT_NAMES, "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME_ARRAY, &outputs->patterns,
         "Save to FILE (.csv, .prof, .json, .folded or .txt); %p is the pid, %h the host, %r the "
         "rank",
         "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(context, entries, NULL);
    prof_report_flags_add(&outputs->report, context);
}

gboolean prof_outputs_check(ProfOutputs *outputs, gboolean always_prints, GError **error)
{
    if (outputs->format_name &&
        !(outputs->chosen = prof_format_by_name(outputs->format_name, error)))
        return FALSE;
    const ProfFormat *chosen = outputs->chosen;
    outputs->always_prints = always_prints;
    gboolean has_report = (always_prints || !outputs->patterns) &&
                          (!chosen || prof_format_is_report(chosen) ||
                           (always_prints && chosen->needs == PROF_DETAIL_EVENTS));
    for (GStrv pattern = outputs->patterns; pattern && *pattern; pattern++) {
        if (g_str_equal(*pattern, "-")) {
            g_free(*pattern);
            *pattern = g_strdup("/dev/stdout");
        }
        g_autofree char *folder = g_path_get_dirname(*pattern);
        gboolean folder_is_known = !strchr(folder, '%');
        if (!prof_format_for_path(*pattern, outputs->chosen, error) ||
            (folder_is_known && !prof_export_check_path(*pattern, error)))
            return FALSE;
        has_report |= prof_format_is_report(prof_outputs_format_of(outputs, *pattern));
    }
    return prof_report_flags_check(&outputs->report, has_report, error);
}

char *prof_outputs_dup_file(const char *pattern, const ProfRun *run)
{
    return prof_abort_if_null(prof_output_expand(pattern, run->pid, run->host, run->rank));
}

void prof_outputs_say_traced(const char *file, ProfTraceCounts counts)
{
    prof_cli_say("%s has %" PRIu64 " events and missed %" PRIu64 "%s", file ? file : "The trace",
                 counts.events, counts.missed, counts.missed > 0 ? "; totals cover them all" : "");
}

static gboolean has_said_excess;

void prof_outputs_say_excess(const char *file, ProfExcess excess)
{
    if (!excess.kind)
        return;
    g_autofree char *name = g_filename_display_name(file ? file : "/dev/stdout");
    g_autofree char *warning = prof_excess_dup_warning(excess, name);
    prof_cli_say("%s", warning);
    has_said_excess = TRUE;
}

gboolean prof_outputs_have_excess(void)
{
    return has_said_excess;
}

typedef struct {
    const ProfOutputs *all;
    const ProfFormat *format;
    const char *pattern, *file; /* NULL for stdout */
    gboolean prints_notices;
} Output;

static gboolean belongs_in_file(const ProfRun *run, gconstpointer data)
{
    const Output *output = data;
    g_autofree char *file = output->pattern ? prof_outputs_dup_file(output->pattern, run) : NULL;
    return g_strcmp0(file, output->file) == 0;
}

static gboolean write_output(const Output *output, const GPtrArray *paths, GError **error)
{
    const ProfFormat *format = output->format;
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(ProfHistory) history =
        format->needs == PROF_DETAIL_EVENTS ? prof_history_new() : NULL;

    ProfLoadOptions options = {prof_sources_are_many(paths) &&
                                   prof_outputs_merge_runs(output->all, format),
                               history,
                               belongs_in_file,
                               output,
                               notices,
                               NULL};
    g_autoptr(ProfSnapshot) snapshot = prof_load_sources(paths, &options, error);
    if (!snapshot)
        return FALSE;
    if (output->prints_notices)
        prof_cli_say_notices(notices);
    gboolean is_trace = g_str_equal(format->name, "trace");
    if (is_trace && history && history->lanes->len == 0 && snapshot->tracks->node_count > 0)
        return prof_set_invalid_data(
            error, "A trace needs events, and a CSV snapshot has none. Record with "
                   "prof-cli run -o FILE.json, or give a .prof file");
    const ProfReportFlags *flags = &output->all->report;
    /* One of several files may well lack a name, and `run` checks what it prints. */
    gboolean checks_names = !output->file || (!output->all->always_prints &&
                                              g_str_equal(output->file, output->pattern));
    if (checks_names && prof_format_is_report(format) &&
        !prof_report_flags_check_names(flags, snapshot, error))
        return FALSE;
    ProfExport content = {.snapshot = snapshot, .history = history, .report = flags->options};
    if (output->file && !prof_export_save(&content, format, output->file, error))
        return FALSE;
    int result = output->file ? 0 : format->write(stdout, &content);
    if (result == 0)
        prof_outputs_say_excess(output->file, content.excess);
    if (result == 0 && is_trace)
        prof_outputs_say_traced(output->file, content.traced);
    return result == 0 ||
           prof_set_invalid_data(error, "Cannot write the output: %s", g_strerror(-result));
}

gboolean prof_outputs_print(const ProfOutputs *outputs, const GPtrArray *paths, GError **error)
{
    Output output = {outputs, outputs->chosen ? outputs->chosen : prof_format_by_name("tree", NULL),
                     NULL, NULL, TRUE};
    if (g_str_equal(output.format->name, "prof") && isatty(STDOUT_FILENO))
        return prof_set_invalid_data(error,
                                     "The format prof is not text. Save it with -o FILE.prof");
    return write_output(&output, paths, error);
}

static void add_to_group(GHashTable *files, char *file, gpointer path)
{
    GPtrArray *paths = g_hash_table_lookup(files, file);
    if (!paths)
        g_hash_table_insert(files, g_strdup(file), paths = g_ptr_array_new());
    if (paths->len == 0 || paths->pdata[paths->len - 1] != path)
        g_ptr_array_add(paths, path);
    g_free(file);
}

/* Maps the name of each output file to the input paths that have runs for it. */
static GHashTable *group_by_file(const char *pattern, const GPtrArray *paths, GError **error)
{
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < paths->len; i++) {
        if (!strchr(pattern, '%')) {
            add_to_group(files, g_strdup(pattern), paths->pdata[i]);
            continue;
        }
        g_autoptr(ProfSnapshot) snapshot =
            prof_load_one(paths->pdata[i], &(ProfLoadOptions){.merges_runs = TRUE}, error);
        if (!snapshot)
            return NULL;
        for (const ProfRun *run = snapshot->runs; run; run = run->next)
            add_to_group(files, prof_outputs_dup_file(pattern, run), paths->pdata[i]);
    }
    return g_steal_pointer(&files);
}

gboolean prof_outputs_save(const ProfOutputs *outputs, const GPtrArray *paths,
                           ProfDetail max_detail, GError **error)
{
    for (GStrv pattern = outputs->patterns; pattern && *pattern; pattern++) {
        Output output = {outputs, prof_outputs_format_of(outputs, *pattern), *pattern, NULL,
                         pattern == outputs->patterns};
        if (output.format->needs > max_detail)
            continue;
        g_autoptr(GHashTable) files = group_by_file(*pattern, paths, error);
        if (!files)
            return FALSE;
        GHashTableIter iter;
        gpointer file_paths;
        for (g_hash_table_iter_init(&iter, files);
             g_hash_table_iter_next(&iter, (gpointer *)&output.file, &file_paths);)
            if (!write_output(&output, file_paths, error))
                return FALSE;
    }
    return TRUE;
}

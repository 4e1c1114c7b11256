/* The -f and -o options that `report` and `run` share, and the writing of the outputs that they ask
 * for. */
#pragma once

#include "cli/report-flags.h"
#include "core/formats/export.h"

typedef struct {
    char *format_name;
    GStrv patterns;           /* (nullable) the file names from -o, which may have %p, %h and %r */
    const ProfFormat *chosen; /* (nullable) the format from -f */
    gboolean always_prints;   /* see prof_outputs_check() */
    ProfReportFlags report;
} ProfOutputs;

void prof_outputs_clear(ProfOutputs *outputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProfOutputs, prof_outputs_clear)

void prof_outputs_add_options(ProfOutputs *outputs, GOptionContext *context);

/* Validates the options and sets `chosen`. Call it after parsing, and before any work.
 * `always_prints` is whether something is printed even when files are saved. */
gboolean prof_outputs_check(ProfOutputs *outputs, gboolean always_prints, GError **error);

/* Whether the runs of a program may be merged as they are loaded for `format`. */
static inline gboolean prof_outputs_merge_runs(const ProfOutputs *outputs, const ProfFormat *format)
{
    return format->needs == PROF_DETAIL_MERGED &&
           !(prof_format_is_report(format) && outputs->report.has_threads_apart);
}

static inline const ProfFormat *prof_outputs_format_of(const ProfOutputs *outputs,
                                                       const char *pattern)
{
    return prof_format_for_path(pattern, outputs->chosen, NULL);
}

/* Expands the pattern's %p, %h and %r for `run`. */
char *prof_outputs_dup_file(const char *pattern, const ProfRun *run);

/* These two report on the files and segments at `paths` (element-type filename): to stdout, or to
 * the files from -o. Runs for which a pattern expands to the same name share a file. Formats that
 * need more than `max_detail` are skipped. */
gboolean prof_outputs_print(const ProfOutputs *outputs, const GPtrArray *paths, GError **error);
gboolean prof_outputs_save(const ProfOutputs *outputs, const GPtrArray *paths,
                           ProfDetail max_detail, GError **error);

/* Prints how many events a trace has and missed. `file` (nullable) is NULL for stdout. */
void prof_outputs_say_traced(const char *file, ProfTraceCounts counts);

/* Warns if a file is too large to open again. `file` (nullable) is NULL for stdout. */
void prof_outputs_say_excess(const char *file, ProfExcess excess);

/* Whether there has been such a warning, so that the recording is still needed. */
gboolean prof_outputs_have_excess(void);

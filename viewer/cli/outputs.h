/* The -f and -o options that `report` and `run` share. */
#pragma once

#include "core/formats/export.h"

typedef struct {
    char *format_name;
    GStrv patterns;
    const ProfFormat *chosen; /* by -f, or NULL */
} ProfOutputs;

void prof_outputs_clear(ProfOutputs *outputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProfOutputs, prof_outputs_clear)

void prof_outputs_add_options(ProfOutputs *outputs, GOptionContext *context);

/* After parsing, and before any work. */
gboolean prof_outputs_check(ProfOutputs *outputs, GError **error);

static inline const ProfFormat *prof_outputs_format_of(const ProfOutputs *outputs,
                                                       const char *pattern)
{
    return prof_format_for_path(pattern, outputs->chosen, NULL);
}

char *prof_outputs_dup_file(const char *pattern, const ProfRun *run);

/* Both report on the files and segments at `paths`. Runs for which a pattern gives one name share a
 * file. Formats that need more detail than `most` are left out. */
gboolean prof_outputs_print(const ProfOutputs *outputs, const GPtrArray *paths, GError **error);
gboolean prof_outputs_save(const ProfOutputs *outputs, const GPtrArray *paths, ProfDetail most,
                           GError **error);

/* `file` is NULL for stdout. */
void prof_outputs_say_traced(const char *file, ProfTraceCounts counts);

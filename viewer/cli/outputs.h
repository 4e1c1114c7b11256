/* The -f and -o options that `report` and `run` share. */
#pragma once

#include "core/export.h"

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

/* Both report on the segments at `paths`. Runs for which a pattern gives one name share a file. */
void prof_outputs_print(const ProfOutputs *outputs, const ProfSnapshot *snapshot, FILE *stream);
gboolean prof_outputs_save(const ProfOutputs *outputs, const GPtrArray *paths, GError **error);

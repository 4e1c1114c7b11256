/* The samples on each line of one source file, from all threads of a snapshot. */
#pragma once

#include "snapshot/model/snapshot.h"

#include <glib.h>

typedef struct {
    guint line;
    uint64_t count, ns; /* of the samples whose stack has the line */
} ProfLineSample;

typedef struct {
    GArray *lines;         /* (element-type ProfLineSample) ascending */
    uint64_t most_ns;      /* on any line */
    char *file;            /* (nullable) as the samples name it; NULL if none are in it */
    gboolean is_ambiguous; /* several sampled files could be meant, so none was taken */
    gboolean has_any;      /* the snapshot has samples by line, in whatever file */
} ProfLineSamples;

/* A relative `file` stands for the sampled file that ends in it. */
ProfLineSamples *prof_line_samples_new(const ProfSnapshot *snapshot, const char *file);
void prof_line_samples_free(ProfLineSamples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfLineSamples, prof_line_samples_free)

/* Returns (transfer none) (nullable). */
const ProfLineSample *prof_line_samples_find(const ProfLineSamples *samples, guint line);

/* The line up to `last_line` with the next most time after `line`. It is the hottest of all if
 * `line` is 0 or has the least, and 0 if none has samples. */
guint prof_line_samples_next_hottest(const ProfLineSamples *samples, guint line, guint last_line);

/* The slow half of a sampler. It unwinds and names each sample, adds it to its run's tree, and
 * publishes the trees: see live/run-samples.h. For one thread at a time. */
#pragma once

#include "core/sampling/record.h"

typedef struct {
    const char *folder;    /* for stand-ins */
    gboolean saves_copies; /* of the samples, there too */
    /* How long a process has to make a segment of its own, from its first sample. With 0, it gets a
     * stand-in even without samples. */
    gint64 stand_in_delay_us;
} ProfFilerOptions;

typedef struct ProfFiler ProfFiler;

ProfFiler *prof_filer_new(const ProfRecordSource *source, ProfFilerOptions options);

/* The runs' samples go with it. */
void prof_filer_free(ProfFiler *filer);

/* `records` (transfer full) are from the collector. */
void prof_filer_file(ProfFiler *filer, GPtrArray *records);

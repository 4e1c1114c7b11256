/* Samples processes, and adds the samples to their runs in every snapshot that this process takes.
 *
 *   source ──▶ collector ──▶ queue ──▶ filer ──▶ live/run-samples.h
 *
 * The collector and the filer have a thread each, so that reading a large program's debug
 * information does not hold up the source. Any thread may call these. */
#pragma once

#include "core/sampling/filer.h"

typedef struct {
    ProfFilerOptions filing;
    int only_pid; /* or 0 */

    /* (nullable) calls prof_sampler_add_run() for each segment that has been made by now */
    void (*find_runs)(gpointer data);
    gpointer data;
} ProfSamplerOptions;

typedef struct ProfSampler ProfSampler;

/* `source` is (transfer full). */
ProfSampler *prof_sampler_new(ProfRecordSource *source, ProfSamplerOptions options);
void prof_sampler_start(ProfSampler *sampler);

/* The runs' samples go with it. */
void prof_sampler_free(ProfSampler *sampler);

/* `view` has a shared file, and the sampler shares its mapping. */
void prof_sampler_add_run(ProfSampler *sampler, ProfSegmentView *view, int pid);

/* Stops sampling. On return every sample has been published. */
void prof_sampler_finish(ProfSampler *sampler);

/* Samples a process that is running already, which takes perf events. It need not use libprof. */
#pragma once

#include <gio/gio.h>

typedef struct ProfAttachedSampler ProfAttachedSampler;

/* Finds the segment of `source`, which is a listed program or any pid. Returns (transfer full) its
 * path, which is empty for a process that has none, and sets `*pid`. */
char *prof_sample_target_resolve(const char *source, int *pid, GError **error);

/* Whether a launcher samples that run already. */
gboolean prof_sample_target_is_sampled(const char *segment);

/* `segment` is as the first of those returns it. An error says what else to do. */
ProfAttachedSampler *prof_attached_sampler_new(int pid, const char *segment, GError **error);

/* The samples go with it. */
void prof_attached_sampler_free(ProfAttachedSampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfAttachedSampler, prof_attached_sampler_free)

/* The segment of the run that has the samples, in this process. */
const char *prof_attached_sampler_get_path(const ProfAttachedSampler *sampler);

/* On return every sample is in the run. */
void prof_attached_sampler_finish(ProfAttachedSampler *sampler);

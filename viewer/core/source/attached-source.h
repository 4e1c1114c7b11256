/* The source for a program on this machine that the viewer did not start. */
#pragma once

#include "core/source/source.h"

#define PROF_TYPE_ATTACHED_SOURCE prof_attached_source_get_type()
G_DECLARE_FINAL_TYPE(ProfAttachedSource, prof_attached_source, PROF, ATTACHED_SOURCE, ProfSource)

/* Returns: (transfer full) (nullable). */
ProfSource *prof_attached_source_new(const char *segment_path, GError **error);

/* For a listed program or any pid, which it samples unless its launcher does. */
ProfSource *prof_attached_source_new_sampled(const char *program, GError **error);

/* Samples the source's program, for as long as the source lasts. */
gboolean prof_attached_source_sample(ProfAttachedSource *self, int pid, GError **error);
gboolean prof_attached_source_is_sampling(ProfAttachedSource *self);

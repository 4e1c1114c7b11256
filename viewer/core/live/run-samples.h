/* Where this process finds a run's samples: with a sampler of its own, or else in the copy that
 * another's keeps beside the segment. Any thread may call these. */
#pragma once

#include "snapshot/read/segment-view.h"

#include <glib.h>

typedef struct {
    uint8_t bytes[16];
} ProfRunId;

static inline ProfRunId prof_run_id_of(const ProfSegmentView *view)
{
    ProfRunId id;
    memcpy(id.bytes, prof_segment_view_header(view)->run_id, sizeof id.bytes);
    return id;
}

/* From now on, for every segment that this process reads. */
void prof_run_samples_install(void);

/* For a sampler. `samples` is (transfer none) (nullable). */
void prof_run_samples_publish(ProfRunId id, GBytes *samples, gboolean is_final);
void prof_run_samples_forget(ProfRunId id);

/* Whether a sampler in this process has more to come. */
gboolean prof_run_samples_are_pending(ProfRunId id);

/* It grows whenever one publishes. */
guint prof_run_samples_count_versions(ProfRunId id);

char *prof_run_samples_dup_path(ProfRunId id, const char *folder);

/* A run's samples, beside the segment of tests/formats/samples-v1, which is in $FUZZ_SEGMENT. */
#include "core/discovery/source-lookup.h"
#include "core/live/ring-drain.h"
#include "fuzz/fuzz.h"
#include "fuzz/uses.h"
#include "snapshot/read/read-segment.h"
#include "snapshot/read/samples-view.h"

static ProfSampleBytes samples;

static ProfSampleBytes find_samples(const ProfSegmentView *segment G_GNUC_UNUSED)
{
    return samples;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree void *aligned = g_memdup2(data, size);
    samples = (ProfSampleBytes){aligned, .size = size};
    prof_set_samples_finder(find_samples);
    g_auto(ProfSegmentView) view;
    g_assert_true(prof_segment_open(&view, g_getenv("FUZZ_SEGMENT"), NULL));

    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfRingDrain) drain =
        prof_ring_drain_new(history, 0, &view, prof_segment_view_header(&view)->start_unix_ns);
    prof_ring_drain_finish(drain);
    ProfSnapshot *snapshot = prof_snapshot_new();
    g_assert_cmpint(prof_snapshot_add_segment(snapshot, &view), ==, 0);
    g_autoptr(ProfTimedSnapshot) timed = prof_timed_snapshot_new_whole(snapshot, TRUE, NULL);
    use_everywhere(timed, history, size);
    return 0;
}

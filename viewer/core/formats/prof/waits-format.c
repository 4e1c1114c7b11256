#include "core/formats/prof/waits-format.h"

#define MAX_DISCARDED 8

void prof_pack_waits(GString *out, const ProfEventBlock *block)
{
    ProfTimestamp last = 0;
    for (const ProfRowEvent *wait = block->events; wait < block->events + block->count; wait++) {
        prof_pack_signed(out, wait->end - last);
        prof_pack(out, (uint64_t)wait->ns << 1 | (prof_wait_state(wait) == PROF_THREAD_BLOCKED));
        last = wait->end;
    }
}

void prof_unpack_waits(ProfUnpacker *in, ProfHistory *history, ProfLane *lane, ProfTimestamp shift)
{
    prof_unpack_require(in, lane->kind == PROF_KIND_THREAD);
    for (__int128 end = shift; prof_unpack_has_more(in);) {
        end += prof_unpack_signed(in);
        uint64_t flagged = prof_unpack(in, 2 * PROF_MAX_TIMESTAMP + 1);
        if (in->is_broken)
            return;
        ProfInterval wait = {prof_timestamp_clamp(end - (flagged >> 1)), prof_timestamp_clamp(end)};
        prof_history_add_wait(history, lane, wait,
                              flagged & 1 ? PROF_THREAD_BLOCKED : PROF_THREAD_RUNNABLE);
        prof_history_trim(history);
    }
}

static void pack_interval(GString *out, ProfTimestamp from, ProfTimestamp to)
{
    prof_pack_signed(out, from);
    prof_pack_signed(out, to);
}

static ProfInterval unpack_interval(ProfUnpacker *in, ProfTimestamp shift)
{
    ProfTimestamp from = prof_timestamp_clamp((__int128)prof_unpack_signed(in) + shift);
    ProfTimestamp to = prof_timestamp_clamp((__int128)prof_unpack_signed(in) + shift);
    return (ProfInterval){MIN(from, to), to};
}

void prof_pack_discarded_waits(GString *out, const GArray *gaps)
{
    for (guint i = 0; i < gaps->len; i++)
        pack_interval(out, g_array_index(gaps, ProfGap, i).from,
                      g_array_index(gaps, ProfGap, i).to);
}

void prof_unpack_discarded_waits(ProfUnpacker *in, ProfLane *lane, ProfTimestamp shift)
{
    while (prof_unpack_has_more(in))
        prof_lane_note_discarded_waits(
            lane, unpack_interval(in, shift),
            lane->discarded_waits->len < MAX_DISCARDED ? PROF_ALL_TIME : PROF_NO_INTERVAL);
}

void prof_pack_wait_coverage(GString *out, const ProfWaitCoverage *coverage)
{
    prof_pack(out, coverage->source);
    for (guint i = 0; i < coverage->count; i++)
        pack_interval(out, coverage->intervals[i].from, coverage->intervals[i].to);
}

void prof_unpack_wait_coverage(ProfUnpacker *in, ProfWaitCoverage *coverage, ProfTimestamp shift)
{
    coverage->source = (ProfSampleSource)prof_unpack(in, PROF_SAMPLED_BY_PERF);
    while (prof_unpack_has_more(in)) {
        ProfInterval covered = unpack_interval(in, shift);
        if (!in->is_broken)
            prof_wait_coverage_add(coverage, covered);
    }
}

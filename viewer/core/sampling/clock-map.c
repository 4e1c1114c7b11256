#include "core/sampling/clock-map.h"

#include "segment/ticks.h"

#define ATTEMPTS 5

/* The quickest attempt counts, since any of them may be interrupted. */
static ProfClockPair read_pair(ProfTickSource source)
{
    ProfClockPair best = {0};
    uint64_t best_width = UINT64_MAX;
    for (int i = 0; i < ATTEMPTS; i++) {
        uint64_t before = prof_read_clock(CLOCK_MONOTONIC_RAW), ticks = prof_read_ticks(source);
        uint64_t width = prof_read_clock(CLOCK_MONOTONIC_RAW) - before;
        if (width < best_width) {
            best_width = width;
            best = (ProfClockPair){before + width / 2, ticks};
        }
    }
    return best;
}

void prof_clock_map_update(ProfClockMap *self)
{
    for (ProfTickSource source = PROF_TICKS_MONOTONIC; source <= PROF_TICKS_COUNTER; source++) {
        /* The counter can restart, as in a suspend. */
        if (!self->first[source].raw || prof_read_ticks(source) < self->latest[source].ticks)
            self->first[source] = read_pair(source);
        self->latest[source] = read_pair(source);
    }
}

static double ticks_per_ns(const ProfClockMap *self, unsigned source)
{
    ProfClockPair first = self->first[source], latest = self->latest[source];
    return (double)(latest.ticks - first.ticks + 1) / (double)(latest.raw - first.raw + 1);
}

/* `distance` is signed. */
static uint64_t scale(uint64_t distance, double factor)
{
    double scaled = (double)(int64_t)distance * factor;
    return scaled > -0x1p62 && scaled < 0x1p62 ? (uint64_t)(int64_t)scaled : 0;
}

uint64_t prof_clock_map_to_ticks(const ProfClockMap *self, uint32_t tick_source, uint64_t raw)
{
    unsigned source = tick_source == PROF_TICKS_COUNTER;
    ProfClockPair latest = self->latest[source];
    return latest.ticks + scale(raw - latest.raw, ticks_per_ns(self, source));
}

uint64_t prof_clock_map_to_raw(const ProfClockMap *self, uint32_t tick_source, uint64_t ticks)
{
    unsigned source = tick_source == PROF_TICKS_COUNTER;
    ProfClockPair latest = self->latest[source];
    return latest.raw + scale(ticks - latest.ticks, 1 / ticks_per_ns(self, source));
}

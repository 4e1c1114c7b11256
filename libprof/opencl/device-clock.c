#include "opencl/device-clock.h"

#include <stdlib.h>

#define MAX_QUEUES 64

/* Crystals are within 100 ppm. The rest covers NTP's slewing, and our own rate early in a run. */
#define MAX_DRIFT 500e-6
#define RATE_ERROR 10e-6 /* the largest error at which a measured rate is used */
#define ANCHOR_NS 10e9   /* the anchor is renewed at this age: drift changes with temperature */

/* If it is unknown when a command's enqueue began, it is taken to be at most this early. With no
 * lower bound, a clock that jumps back would never be noticed. */
#define ASSUMED_DELAY_NS 60e9

/* In a wide bracket, the offset is taken to be near the early side. A command that was placed too
 * late would push those after it along. */
#define MAX_GUESS_NS 10e3

/* Readers turn ticks into ns at a rate that is still being refined. So much of a gap between two
 * commands is kept, that this cannot close it. */
#define MARGIN_NS 500
#define MARGIN_SHARE 100e-6

/* On a queue that never rests, a fast clock's commands add up to more than the host's time. They
 * may be pushed this far past the moment at which they were seen to be over. */
#define MAX_OVERRUN_NS 1e6

static double min_of(double a, double b)
{
    return a < b ? a : b;
}

static double max_of(double a, double b)
{
    return a > b ? a : b;
}

static double difference(uint64_t to, uint64_t from)
{
    return (double)(int64_t)(to - from);
}

static double width_of(const ProfClockBracket *bracket)
{
    return bracket->latest - bracket->earliest;
}

static double middle_of(const ProfClockBracket *bracket)
{
    return (bracket->earliest + bracket->latest) / 2;
}

/* Intersects `bracket` with `known`. False if they disagree, as after a jump or a wrap of the
 * device's clock. */
static bool narrow(ProfClockBracket *bracket, const ProfClockBracket *known, double rate)
{
    double passed = difference(bracket->ns, known->ns) * rate;
    double drift = max_of(passed, -passed) * MAX_DRIFT;
    double earliest = max_of(bracket->earliest, known->earliest + passed - drift);
    double latest = min_of(bracket->latest, known->latest + passed + drift);
    if (earliest > latest)
        return false;
    bracket->earliest = earliest;
    bracket->latest = latest;
    return true;
}

static void measure_rate(ProfDeviceClock *clock, double host_rate)
{
    const ProfClockBracket *now = &clock->current;
    ProfClockBracket *anchor = &clock->anchor;
    double ns = difference(now->ns, anchor->ns);
    double error = (width_of(now) + width_of(anchor)) / 2;
    if (error < ns * host_rate * RATE_ERROR) {
        clock->ticks_per_ns = (middle_of(now) - middle_of(anchor)) / ns;
        if (ns > ANCHOR_NS)
            *anchor = *now;
    } else if (width_of(now) < width_of(anchor) / 2) {
        *anchor = *now;
    }
}

/* With too many queues, the one that has rested longest gives up its place. NULL if memory ran
 * out. */
static ProfQueueEnd *add_end(ProfDeviceClock *clock)
{
    if (!clock->ends && !(clock->ends = calloc(MAX_QUEUES, sizeof *clock->ends)))
        return NULL;
    if (clock->end_count < MAX_QUEUES)
        return &clock->ends[clock->end_count++];
    ProfQueueEnd *oldest = clock->ends;
    for (ProfQueueEnd *end = clock->ends; end < clock->ends + MAX_QUEUES; end++)
        oldest = end->ticks < oldest->ticks ? end : oldest;
    return oldest;
}

/* Moves `start` past all that ended before the command by the device's clock, but not beyond
 * `limit`. Returns it in whole ticks, rounded up. */
static int64_t keep_order(ProfDeviceClock *clock, const ProfCommandTimes *times, double start,
                          double limit, double host_rate)
{
    ProfQueueEnd *own = NULL;
    for (unsigned i = 0; i < clock->end_count; i++) {
        ProfQueueEnd *end = &clock->ends[i];
        own = end->queue == times->queue ? end : own;
        if (start < end->ticks + end->margin && end->ns <= times->start) {
            double gap = min_of(difference(times->start, end->ns) * host_rate, end->margin);
            start = max_of(start, min_of(end->ticks + gap, limit));
        }
    }
    int64_t whole = (int64_t)start;
    whole += (double)whole < start;

    /* Readers draw the driver's duration as it is, so it is the host's rate that counts here. */
    double length = difference(times->end, times->start) * host_rate;
    own = own ? own : add_end(clock);
    if (own)
        *own = (ProfQueueEnd){times->queue, times->end, (double)whole + length,
                              MARGIN_NS * host_rate + length * MARGIN_SHARE};
    return whole;
}

uint64_t prof_device_clock_place(ProfDeviceClock *clock, const ProfCommandTimes *times,
                                 double ticks_per_ns)
{
    bool is_first = clock->origin == 0;
    if (is_first)
        clock->origin = times->after_call;
    double rate = clock->ticks_per_ns > 0 ? clock->ticks_per_ns : ticks_per_ns;
    double after_call = difference(times->after_call, clock->origin);
    double finished = difference(times->seen_finished, clock->origin);

    /* The command ended before the host saw it finished. That is the only useful upper bound for a
     * blocking call. */
    ProfClockBracket bracket = {.ns = times->queued ? times->queued : times->start};
    bracket.latest = finished - difference(times->end, bracket.ns) * rate * (1 - MAX_DRIFT);
    if (times->queued)
        bracket.latest = min_of(bracket.latest, after_call);
    bracket.earliest = times->before_call ? difference(times->before_call, clock->origin)
                                          : bracket.latest - ASSUMED_DELAY_NS * rate;
    bracket.latest = max_of(bracket.latest, bracket.earliest);

    bool agrees = !is_first && narrow(&bracket, &clock->current, rate);
    clock->current = bracket;
    if (agrees) {
        measure_rate(clock, ticks_per_ns);
    } else {
        clock->anchor = bracket;
        clock->ticks_per_ns = 0;
    }

    double stamp = times->before_call
                       ? min_of(middle_of(&bracket), bracket.earliest + MAX_GUESS_NS * rate)
                       : bracket.latest;
    double last_start = finished - difference(times->end, times->start) * rate;
    double start = min_of(stamp + difference(times->start, bracket.ns) * rate, last_start);
    start = max_of(start, difference(times->before_call, clock->origin));
    uint64_t ticks =
        clock->origin +
        (uint64_t)keep_order(clock, times, start, last_start + MAX_OVERRUN_NS * rate, ticks_per_ns);
    return ticks > times->before_call ? ticks : times->before_call;
}

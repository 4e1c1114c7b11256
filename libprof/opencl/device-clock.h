/* Maps one device's clock onto the host's ticks.
 *
 * Nothing relates the two but this: a command is stamped QUEUED while the host is inside the call
 * that enqueues it. Each command therefore brackets the offset. The brackets are intersected, and
 * what is known widens as time passes, by as much as a clock can drift.
 *
 * The offset thus changes a little from one command to the next. That must not show as an overlap,
 * so a command is never placed before the end of one that the driver says it followed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* When the device's clock read `ns`, the host's was from `earliest` to `latest`. */
typedef struct {
    uint64_t ns;
    double earliest, latest;
} ProfClockBracket;

/* Where a queue's latest command ended. */
typedef struct {
    uint32_t queue;
    uint64_t ns;
    double ticks;
    double margin; /* in ticks: the part of a gap after it that is worth keeping */
} ProfQueueEnd;

/* Starts as zeroes. */
typedef struct {
    uint64_t origin; /* the brackets' ticks count from here, to keep a double's precision */
    ProfClockBracket current;
    ProfClockBracket anchor; /* an older bracket, against which the drift is measured */
    double ticks_per_ns;     /* host ticks in one of the device's ns; 0 until measured */
    unsigned end_count;
    ProfQueueEnd *ends; /* (nullable) allocated on first use, and never freed */
} ProfDeviceClock;

typedef struct {
    uint64_t queued, start, end; /* the device's ns, in this order; `queued` is 0 if unknown */
    uint64_t before_call;        /* ticks, or 0 if unknown */
    uint64_t after_call, seen_finished;
    uint32_t queue; /* tells it from the device's other queues */
} ProfCommandTimes;

/* Learns from a command, and returns its start in ticks, which is never before `before_call`.
 * `ticks_per_ns` is the host's own rate. */
uint64_t prof_device_clock_place(ProfDeviceClock *clock, const ProfCommandTimes *times,
                                 double ticks_per_ns);

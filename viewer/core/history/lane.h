/* A lane is the history of one thread or device: its rows of events, and the gaps in them. */
#pragma once

#include "core/history/row.h"

/* Later queues share the last one's rows. Later counters are kept, but not drawn. */
#define PROF_MAX_QUEUES 16
#define PROF_MAX_PLOTS 16

/* Overlapping spans or commands go in up to this many rows. Any more share the last. */
#define PROF_MAX_LEVELS 8

/* Consecutive commands can seem to overlap by this much: in older recordings, and on a queue that
 * never rests, if the device's clock is fast. */
#define PROF_CLOCK_SLACK_NS 20000

/* Even the briefest can by this much, since the rate that turns ticks into time is refined too. */
#define PROF_CLOCK_ROUNDING_NS 250

typedef enum {
    PROF_GAP_BEFORE_VIEWER,
    PROF_GAP_MISSED,    /* overwritten in the ring before they were read */
    PROF_GAP_DISCARDED, /* to keep the history within its size */
} ProfGapCause;

/* An interval in which `count` events are missing. Changes of a device's memory are not counted, so
 * it can be 0. */
typedef struct {
    ProfGapCause cause;
    ProfTimestamp from, to;
    uint64_t count;
    gboolean is_estimate;
} ProfGap;

typedef struct {
    uint32_t series;
    ProfTimestamp begin;
} ProfOpenZone;

/* How far a lane's ring has been read. Unlike the gaps' counts, `missed` is never an estimate. */
typedef struct {
    uint64_t tail, delivered, missed;
} ProfRingPlace;

struct ProfLane {
    ProfKind kind;
    guint run;
    guint root; /* the number of its root series */
    const char *label;
    GPtrArray *rows;      /* (element-type ProfRow) sorted by kind, group and level */
    GArray *queue_tags;   /* (element-type uint32_t) indexed by a row's group */
    GHashTable *counters; /* (element-type utf8 ProfRow) by the counter's name */
    GArray *gaps;         /* (element-type ProfGap) missed in the ring, oldest first */
    GArray *discarded;    /* (element-type ProfGap) one, or one on each side of the history's pin */
    ProfRow *waits;       /* (nullable) one of `rows` */
    GArray *discarded_waits; /* (element-type ProfGap) like `discarded` */
    GArray *open_zones;      /* (element-type ProfOpenZone) */
    /* (element-type ProfInterval) ascending; a late command may still fall between them */
    GArray *recently_busy;
    ProfTimestamp last_end; /* events that are yet to be read ended later */
    ProfTimestamp last_zone_end, last_blocked_end;
    ProfRingPlace ring;
};

ProfLane *prof_lane_new(ProfKind kind, guint run, guint root);
void prof_lane_free(ProfLane *lane);

ProfRow *prof_lane_obtain_row(ProfLane *lane, ProfRowKind kind, guint group, guint level);

/* The first row of the group in which a call would not overlap the one before. */
ProfRow *prof_lane_obtain_vacant_row(ProfLane *lane, ProfRowKind kind, guint group,
                                     ProfInterval call);

guint prof_lane_queue_number(ProfLane *lane, uint32_t tag);

/* `name` must last as long as the lane. */
ProfRow *prof_lane_counter_row(ProfLane *lane, const char *name);

/* A device's one counter is its live bytes. */
static inline gboolean prof_row_is_memory(const ProfRow *row)
{
    return row->kind == PROF_ROW_COUNTER && row->lane->kind == PROF_KIND_DEVICE;
}

/* NULL if the lane has none. */
const ProfRow *prof_lane_find_memory(const ProfLane *lane);

/* Brings `last_end` up to date with an event of `row` (nullable). */
void prof_lane_note_end(ProfLane *lane, const ProfRow *row, ProfTimestamp end);

void prof_lane_add_gap(ProfLane *lane, ProfGap gap);

/* Adds a gap of discarded events. It joins the other such gaps, unless `kept` lies between them. */
void prof_lane_note_discarded(ProfLane *lane, ProfGap gap, ProfInterval kept);

/* The same for waits, which are not counted as events. */
void prof_lane_note_discarded_waits(ProfLane *lane, ProfInterval waits, ProfInterval kept);
gboolean prof_lane_lacks_waits(const ProfLane *lane, ProfInterval interval);

/* How many events are missing in gaps that touch the interval. */
uint64_t prof_lane_count_missing(const ProfLane *lane, ProfInterval interval);

/* Whether any gap touches the interval, even one that lacks only changes of memory. */
gboolean prof_lane_has_gap(const ProfLane *lane, ProfInterval interval);

void prof_lane_add_busy(ProfLane *lane, ProfInterval command);

/* How long at least one command was running. */
int64_t prof_lane_measure_busy(const ProfLane *lane, ProfInterval interval);

/* Whether the zone is still open. Open zones are sampled only now and then, so the call may have
 * ended since. */
static inline gboolean prof_open_zone_is_current(ProfOpenZone zone, ProfTimestamp last_end_in_row)
{
    const int64_t rounding = 1000;
    return last_end_in_row <= zone.begin + rounding;
}

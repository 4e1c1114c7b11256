/* What the history has of one thread or device. */
#pragma once

#include "core/history/row.h"

/* Later queues share the last one's rows. Later counters are kept, but not drawn. */
#define PROF_MAX_QUEUES 16
#define PROF_MAX_PLOTS 16

/* Of spans or commands that overlap. Any more share the last level's row. */
#define PROF_MAX_LEVELS 8

/* A device's clock is mapped anew as the run goes on, which can move neighbours together. */
#define PROF_CLOCK_SLACK_NS 20000

typedef enum {
    PROF_GAP_BEFORE_VIEWER,
    PROF_GAP_MISSED,    /* overwritten in the ring before they were read */
    PROF_GAP_DISCARDED, /* to keep the history within its size */
} ProfGapCause;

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
    guint root; /* its series' number */
    const char *label;
    GPtrArray *rows;      /* by kind, group and level */
    GArray *queue_tags;   /* a row's group is a place in this */
    GHashTable *counters; /* a row for each name */
    GArray *gaps;         /* ProfGap in the ring, oldest first */
    GArray *discarded;    /* ProfGap: one, or one on each side of what the user is looking at */
    GArray *open_zones;
    GArray *recently_busy; /* ProfInterval, ascending; a late command may still fall between them */
    ProfTimestamp last_end, last_zone_end;
    ProfRingPlace ring;
};

ProfLane *prof_lane_new(ProfKind kind, guint run, guint root);
void prof_lane_free(ProfLane *lane);

ProfRow *prof_lane_obtain_row(ProfLane *lane, ProfRowKind kind, guint group, guint level);

/* The first row of the group in which a call would not overlap the one before. */
ProfRow *prof_lane_free_row(ProfLane *lane, ProfRowKind kind, guint group, ProfInterval call);

guint prof_lane_queue_number(ProfLane *lane, uint32_t tag);

/* `name` must last as long as the lane. */
ProfRow *prof_lane_counter_row(ProfLane *lane, const char *name);

void prof_lane_add_gap(ProfLane *lane, ProfGap gap);

/* It joins the other discarded intervals, unless `kept` lies between them. */
void prof_lane_note_discarded(ProfLane *lane, ProfGap gap, ProfInterval kept);

/* How many events are missing in gaps that touch the interval. */
uint64_t prof_lane_count_missing(const ProfLane *lane, ProfInterval interval);

void prof_lane_add_busy(ProfLane *lane, ProfInterval command);

/* How long at least one command was running. */
int64_t prof_lane_measure_busy(const ProfLane *lane, ProfInterval interval);

/* Open zones are noted now and then, so the call may have ended since. */
static inline gboolean prof_open_zone_is_current(ProfOpenZone zone, ProfTimestamp last_end_in_row)
{
    const int64_t rounding = 1000;
    return last_end_in_row <= zone.begin + rounding;
}

/* Finds the zone that a thread was in at a moment just past, from its segment alone: among the
 * calls that have ended since, or else those that are still open. It never guesses. */
#pragma once

#include "segment/timer-slots.h"
#include "snapshot/read/segment-view.h"

#include <glib.h>

typedef struct ProfZoneJoin ProfZoneJoin;

/* `view` must outlive it. */
ProfZoneJoin *prof_zone_join_new(ProfSegmentView *view, int pid);
void prof_zone_join_free(ProfZoneJoin *join);

/* Starts a round of questions. They are about moments between `oldest` ticks and now. */
void prof_zone_join_start_round(ProfZoneJoin *join, uint64_t oldest);

ProfThreadPlace prof_zone_join_find(ProfZoneJoin *join, int tid, uint64_t ticks);

/* Returns (element-type int) the threads that have a track, or had one last. */
GArray *prof_zone_join_list_threads(ProfZoneJoin *join);

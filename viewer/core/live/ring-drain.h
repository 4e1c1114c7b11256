/* Moves one run's events from its tracks' rings into a history. A drain is for one thread. */
#pragma once

#include "core/history/history.h"
#include "snapshot/read/segment-view.h"

typedef struct ProfRingDrain ProfRingDrain;

/* `first_start` is when the history's first run began, in ns since 1970. */
ProfRingDrain *prof_ring_drain_new(ProfHistory *history, guint run_number, ProfSegmentView *view,
                                   uint64_t first_start);
void prof_ring_drain_free(ProfRingDrain *drain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfRingDrain, prof_ring_drain_free)

/* Reads what is new in every ring, and returns the most events that any one of them gave. */
uint64_t prof_ring_drain_read(ProfRingDrain *drain);

/* Notes what the rings do not say: the tracks' names, and the zones that are open. It visits every
 * node. */
void prof_ring_drain_scan_nodes(ProfRingDrain *drain);

/* Reads the waits that the run's sampler has published, if it has one. Returns whether any were
 * new. */
gboolean prof_ring_drain_read_waits(ProfRingDrain *drain);

/* Reads all that is left of a run that has ended. */
void prof_ring_drain_finish(ProfRingDrain *drain);

/* A sampler publishes once more after the end. So call this after finishing, and again after a
 * pause for as long as it returns FALSE. */
gboolean prof_ring_drain_finish_waits(ProfRingDrain *drain);

/* Moves one run's events from its rings into the history. For one thread. */
#pragma once

#include "core/history/history.h"
#include "snapshot/read/segment-view.h"

typedef struct ProfDrain ProfDrain;

/* `first_start` is when the history's first run began, in ns since 1970. */
ProfDrain *prof_drain_new(ProfHistory *history, guint run_number, ProfSegmentView *view,
                          uint64_t first_start);
void prof_drain_free(ProfDrain *drain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfDrain, prof_drain_free)

/* Reads what is new in every ring, and returns the most events that any one of them gave. */
uint64_t prof_drain_rings(ProfDrain *drain);

/* Notes what the rings do not say: the tracks' names, and the zones that are open. It visits every
 * node. */
void prof_drain_survey(ProfDrain *drain);

/* For a run that has ended: all that is left. */
void prof_drain_finish(ProfDrain *drain);

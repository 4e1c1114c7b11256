/* Adds finished calls to a node's totals and histogram, and to its track's ring. */
#pragma once

#include "record/tracks/track.h"

/* Finishes the work that the hot path has left for later. */
void prof_series_end_batch(ProfTrack *track);

/* A duration that is absurd, or would overflow the sums, is counted as a loss instead. `note` may
 * be NULL. */
void prof_series_add_call(ProfTrack *track, ProfSegNode *node, uint64_t begin, uint64_t ns,
                          const char *note);

/* The same with no event in the ring. False if it was a loss. */
bool prof_series_add_value(ProfSegNode *node, uint64_t begin, uint64_t value);

/* Forgets its finished calls. Readers must not be trusting the track. */
void prof_series_clear(ProfSegNode *node);

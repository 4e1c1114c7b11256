/* Adds finished calls to a series: to its node's totals and histogram, and to its track's ring. */
#pragma once

#include "record/tracks/track.h"

/* Finishes the work that the hot path has left for later: counts the ring's newest events in their
 * histograms, and marks their nodes as changed in this iteration. */
void prof_series_end_batch(ProfTrack *track);

/* Adds one call, with its `note` (nullable). A duration that is absurd, or would overflow the sums,
 * is counted as a loss instead. */
void prof_series_add_call(ProfTrack *track, ProfSegNode *node, uint64_t begin, uint64_t ns,
                          const char *note);

/* The same for a span, which is recorded `now`. That also stands in for an unknown `began`. */
void prof_series_add_span(ProfTrack *track, ProfSegNode *node, uint64_t began, uint64_t now,
                          uint64_t ns);

/* The same with no event in the ring. False if it was a loss. */
bool prof_series_add_value(ProfSegNode *node, uint64_t begin, uint64_t value);

/* The same for `node`, a metric of `zone`'s open call that includes the zones inside it. */
void prof_series_add_metric(ProfTrack *track, ProfSegNode *node, const ProfSegNode *zone,
                            uint64_t value);

/* Forgets the node's finished calls. The track's generation must be behind the header's, so that
 * readers ignore its figures meanwhile. */
void prof_series_clear(ProfSegNode *node);

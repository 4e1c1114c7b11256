/* A zone under an anchor is no part of the zone that it is filed under, but of the one that it ran
 * inside. These set the `self_shift` of both. False means that memory ran out. */
#pragma once

#include "snapshot/read/track-reader.h"

/* Call for each series of a zone, with its figures. A NULL metric is time. */
bool prof_correct_selves(ProfTrackReader *reader, ProfEntry *zone, const ProfMetric *metric,
                         const ProfFigures *own);

/* Call after each track, when the zones around its open calls are all known. */
bool prof_correct_open_enclosers(ProfTrackReader *reader);

/* How much of the entry's total went on zones that are filed elsewhere. */
uint64_t prof_entry_lent(const ProfTrackReader *reader, const ProfEntry *entry);

/* The texts that prof_note() puts on single calls of a zone. All but the first function need the
 * thread's gate to be busy: see thread.h. */
#pragma once

#include "record/tracks/track.h"

/* For a new run. */
void prof_notes_start(void);

/* Appends `text` to the note of the zone's open call. What does not fit is counted as a loss. */
void prof_notes_add(ProfSegNode *zone, const char *text);

/* For moving an open call to another node: its note so far (transfer none), which may be empty, and
 * taking that note away. */
const char *prof_notes_peek(const ProfTrack *track, const ProfSegNode *zone);
void prof_notes_discard(const ProfTrack *track, const ProfSegNode *zone);

/* If the call that is ending has a note, counts it in the zone's noted_time series. Returns the
 * note (transfer none) (nullable), which lasts until the zone's next one. */
const char *prof_notes_end(const ProfSegNode *zone, uint64_t ns);

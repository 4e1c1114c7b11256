/* The texts that prof_note() puts on single calls of a zone. All but the first function need the
 * thread's gate to be busy: see thread.h. */
#pragma once

#include "record/tracks/track.h"

/* For a new run. */
void prof_notes_start(void);

/* Appends `text` to the note of the zone's open call. What does not fit is counted as a loss. */
void prof_notes_add(ProfSegNode *zone, const char *text);

/* Carries an open call's note from `old_zone` to the thread's innermost zone, which is the same
 * zone reopened on a new track. */
void prof_notes_move(const ProfTrack *old_track, const ProfSegNode *old_zone);

/* If the call that is ending has a note, counts it in the zone's noted_time series. Returns the
 * note (transfer none) (nullable), which lasts until the zone's next one. */
const char *prof_notes_end(const ProfSegNode *zone, uint64_t ns);

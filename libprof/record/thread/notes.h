/* The texts that prof_note() puts on single calls of a zone. */
#pragma once

#include "record/tracks/track.h"

/* For a new run. */
void prof_notes_start(void);

/* Appends `text` to the note of the zone's open call. What does not fit is counted as a loss. */
void prof_notes_add(ProfSegNode *zone, const char *text);

/* Takes an open call's note along to the innermost zone, which stands for it on a new track. */
void prof_notes_move(const ProfTrack *old_track, const ProfSegNode *old_zone);

/* Counts the call among the zone's noted ones, if it is. Returns its note, or NULL; the text lasts
 * until the zone's next. Needs prof_gate_enter(). */
const char *prof_notes_end(const ProfSegNode *zone, uint64_t ns);

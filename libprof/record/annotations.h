/* What a program adds to its innermost zone: items and notes. */
#pragma once

#include "record/track.h"

/* For a new run. */
void prof_notes_start(void);

/* Takes an open call's note along to the innermost zone, which stands for it on a new track. */
void prof_notes_move(const ProfTrack *old_track, const ProfSegNode *old_zone);

/* Counts the call among the zone's noted ones, if it is. Returns its note, or NULL; the text lasts
 * until the zone's next. Needs prof_thread_enter(). */
const char *prof_notes_end(const ProfSegNode *zone, uint64_t ns);

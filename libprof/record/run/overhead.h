/* Measures what a zone costs here, so that reports can say how much of a time is ours. */
#pragma once

#include "segment/layout.h"

/* Needs the lock, and a segment that no thread has begun to record in. */
ProfOverhead prof_overhead_measure(void);

/* Call after the instruments were read for a begin, with the ticks from before that. They cannot be
 * measured in advance, since that would call the user's own `read` functions. */
void prof_overhead_note_instruments(uint64_t began_at);

/* One more function is no longer timed. That outlasts resets and forks. */
void prof_overhead_note_throttled(void);

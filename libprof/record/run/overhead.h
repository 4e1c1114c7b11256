/* Measures what a zone costs here, so that reports can say how much of a time is ours. */
#pragma once

#include "segment/layout.h"

/* Needs the lock, and a segment that no thread has begun to record in. */
ProfOverhead prof_overhead_measure(void);

/* After the instruments were read for a begin. Trying them beforehand would call the user's. */
void prof_overhead_note_instruments(uint64_t began_at);

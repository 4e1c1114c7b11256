/* A thread's CPU time, mostly with no system call. A thread that has not been switched out since
 * the last true reading has used just the time that has passed. */
#pragma once

#include "record/tracks/track.h"

/* In ns. It can be slightly below an earlier result, since interrupts are not seen at once. */
uint64_t prof_cpu_clock_read(ProfTrack *track);

/* A thread's CPU time, with no system call where readings follow each other too closely for the
 * thread to have been switched out.
 *
 * Nothing safe shows that for longer gaps. Recent kernels do not clear rseq's critical section in a
 * sleep. A perf event's mapped page is missing after _Fork(), and can stall the host to set up. */
#pragma once

#include "record/tracks/track.h"

/* In ns. It can be slightly below an earlier result, since interrupts are not seen at once. */
uint64_t prof_cpu_clock_read(ProfCpuClock *clock);

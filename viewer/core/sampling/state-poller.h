/* Estimates how threads wait where there are no perf events, by looking at their states in /proc
 * now and then. That never disturbs them. */
#pragma once

#include "core/sampling/record.h"

/* What it remembers of one thread. Starts as zeroes. */
typedef struct {
    uint64_t polled_at;
    uint64_t run_ns, queued_ns; /* the scheduler's sums */
    double queued_share;        /* of the time in which it could run, lately */
} ProfPolledThread;

/* Adds a POLL record if the thread is waiting. */
void prof_poll_thread(ProfPolledThread *thread, int pid, int tid, GPtrArray *records);

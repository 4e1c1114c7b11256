/* The slow path, which begins and ends zones in any state: new paths, limits, misuse, instruments
 * and a thread's first call.
 *
 * For a name made at run time, `site` is NULL or has no name. `busy_gate` is the public function's
 * own PROF_GATE_BUSY_HERE: one taken here may be deeper on the stack, and would hide a signal
 * handler's jump out of the hot path. */
#pragma once

#include "prof.h"
#include "record/thread/thread.h"

uint64_t prof_slow_begin(ProfSite_ *site, const char *text, ProfSegNode *busy_gate);
uint64_t prof_slow_begin_under(ProfSite_ *site, ProfPath path, ProfSegNode *busy_gate);
void prof_slow_end_token(uint64_t token, ProfSegNode *busy_gate);
void prof_slow_end_named(ProfSite_ *site, const char *text, ProfSegNode *busy_gate);

/* For an end that the hot path has matched and timed, but cannot record. */
void prof_slow_end_innermost(uint64_t now, ProfSegNode *busy_gate);

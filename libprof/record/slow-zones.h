/* Begins and ends zones in any state: new paths, limits, misuse, instruments and a first call.
 * `site` is NULL for a name made at run time. */
#pragma once

#include "prof.h"

uint64_t prof_slow_begin(ProfSite_ *site, const char *text);
void prof_slow_end_token(uint64_t token);
void prof_slow_end_named(ProfSite_ *site, const char *text);

/* For an end that the hot path has matched and timed, but cannot record. */
void prof_slow_end_innermost(uint64_t now);

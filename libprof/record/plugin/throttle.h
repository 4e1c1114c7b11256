/* With PROF_THROTTLE, stops the timing of a function whose calls cost more to time than to run. */
#pragma once

#include "base/hash.h"
#include "record/plugin/function-api.h"
#include "record/store/settings.h"

/* One call in 64 is looked at, so that threads seldom write to what they share. */
static inline bool prof_throttle_wants(const ProfSegNode *zone)
{
    return prof_settings.throttles && prof_hash_to_bits(zone->token, 6) == 0;
}

/* For a call that has just ended. The gate must not be busy. */
void prof_throttle_add_sample(ProfTimedFunction *function, uint64_t ns);

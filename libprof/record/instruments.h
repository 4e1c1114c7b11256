/* Takes the instruments' readings around a zone. A metric's node holds the reading from the begin
 * until the end. The first two need prof_thread_enter(). */
#pragma once

#include "segment/layout.h"

void prof_instruments_begin(ProfSegNode *zone);
void prof_instruments_end(const ProfSegNode *zone);

/* For a reset: what the instrument read at that moment is unknown, so the call is left out. */
static inline void prof_instruments_forget_begin(ProfSegNode *metric)
{
    metric->token = 0;
}

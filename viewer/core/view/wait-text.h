/* Says how a thread's time was spent. The texts are translated. */
#pragma once

#include "core/history/waits.h"

/* Returns (transfer full) the states that took any time, longest first, such as
 * "30 ms blocked · 12 µs running". */
char *prof_text_of_state_times(const ProfStateTimes *times);

/* Returns (transfer full) (nullable) the same for a call, unless that is not known. */
char *prof_text_of_call_states(ProfHistory *history, const ProfCall *call);

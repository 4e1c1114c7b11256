/* Records from libprof-timer, which is preloaded into a command: see segment/timer-slots.h. */
#pragma once

#include "core/sampling/record.h"

/* Sets the variable by which the library finds it. */
ProfRecordSource *prof_timer_source_new(GStrv *environment, GError **error);

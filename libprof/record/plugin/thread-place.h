/* Tells a sampler's signal handler where the thread that it has interrupted is. */
#pragma once

#include "record/plugin/plugin-api.h"
#include "segment/timer-slots.h"

/* It only reads, so it may interrupt any call of ours. */
PROF_PRIVATE_API ProfThreadPlace prof_private_get_place(void);

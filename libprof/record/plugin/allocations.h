/* Counts the host's allocations: see ProfPreloadApi. */
#pragma once

#include "record/plugin/preload-api.h"

void *prof_allocations_count(void *memory, size_t bytes, const void *caller, ProfJoinFunc join);

/* Counts the host's allocations: see ProfPreloadApi. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool prof_allocations_count(size_t bytes, const void *caller);

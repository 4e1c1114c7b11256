/* What a task needs to know of the parallel region that its thread is in. */
#pragma once

#include "prof.h"

#include <stdbool.h>

/* The path of the region's zone, or the root outside any. */
ProfPath prof_omp_region_path(void);

/* A wait inside another is not timed. Returns the earlier value. */
bool prof_omp_set_waiting(bool value);

/* For the adapters that a launcher turns on unasked. */
#pragma once

#include <stdbool.h>

/* Connects to libprof, and is true, unless the program has zones of its own and the user has not
 * named this adapter. Such a program's paths must not change. */
bool prof_adapter_start_if_wanted(void);

/* The life of a run: it starts at first use, starts afresh in a forked child, and ends at exit. */
#pragma once

#include <stdbool.h>

/* False if nothing is to be recorded. */
bool prof_run_start(void);

bool prof_run_has_started(void);

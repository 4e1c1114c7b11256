/* The life of a run: it starts at first use, starts afresh in a forked child, and ends at exit. */
#pragma once

#include <stdbool.h>

/* False if nothing is to be recorded. It keeps errno. */
bool prof_run_start(void);

/* What a call returns when the run did not start: under PROF_OFF that is no error. */
int prof_run_refusal(void);

bool prof_run_has_started(void);

/* Runs the slow work that is needed when a function is first called, or first called from some
 * place. */
#pragma once

#include <stdbool.h>

/* Calls `prepare` (nullable), and then `add` with libprof's lock and on a large stack, both with
 * signals blocked. `add` returns false if there is no more memory. Neither is called after that, or
 * from inside them, or if nothing is to be recorded. Returns whether memory has run out. */
bool prof_first_call_run(void (*prepare)(void *), bool (*add)(void *), void *data);

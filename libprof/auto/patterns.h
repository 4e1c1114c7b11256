/* PROF_INCLUDE and PROF_EXCLUDE. */
#pragma once

#include <stdbool.h>

/* It changes `name` while it works. Needs libprof's lock. */
bool prof_patterns_want(char *name);

/* PROF_INCLUDE and PROF_EXCLUDE. */
#pragma once

#include <stdbool.h>

#define PROF_LONGEST_FUNCTION_NAME 4096 /* with its NUL */

/* Needs libprof's lock. */
bool prof_patterns_want(const char *name);

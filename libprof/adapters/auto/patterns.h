/* PROF_INCLUDE and PROF_EXCLUDE. */
#pragma once

#include <stdbool.h>

#define PROF_MAX_FUNCTION_NAME 4096 /* with its NUL */

typedef struct ProfPatterns ProfPatterns;

/* Both need libprof's lock. No text, or none but commas, gives NULL, which matches nothing. */
const ProfPatterns *prof_patterns_parse(const char *text);

/* A C++ name also matches without its parameters, and without its templates' arguments. */
bool prof_patterns_match(const ProfPatterns *patterns, const char *name);

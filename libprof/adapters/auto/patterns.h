/* The lists of wildcard patterns in PROF_INCLUDE and PROF_EXCLUDE, which choose the functions to
 * time. Both calls need libprof's lock. */
#pragma once

#include "base/symbol-text.h"

typedef struct ProfPatterns ProfPatterns;

/* Returns (transfer none) (nullable). A `text` that is NULL, empty or only commas gives NULL, which
 * matches nothing. */
const ProfPatterns *prof_patterns_parse(const char *text);

/* A C++ name also matches without its parameters, and without its templates' arguments. */
bool prof_patterns_match(const ProfPatterns *patterns, const char *name);

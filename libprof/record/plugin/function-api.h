/* What libprof offers to libprof-auto: zones for instrumented functions. */
#pragma once

#include "prof.h"
#include "record/plugin/plugin-api.h"

typedef struct {
    ProfSite_ site;       /* with no file */
    const char *location; /* see segment/code-address.h (nullable) */
} ProfTimedFunction;

PROF_PRIVATE_API void prof_private_function_begin(ProfTimedFunction *function);

/* Names the function and line of one call on the stack of an enqueue, and tells the program's own
 * code from wrappers of the OpenCL API. */
#pragma once

#include "core/symbols/source-lines.h"
#include "snapshot/read/read-site.h"

typedef struct {
    ProfSite site;
    gboolean is_wrapper; /* so its caller says more */
} ProfEnqueuer;

/* Of the functions that are inlined at `address`, gives the innermost that is no wrapper. `lines`
 * (nullable) are those of its module. */
ProfEnqueuer prof_enqueuer_at(const ProfCodeAddress *address, ProfSourceLines *lines);

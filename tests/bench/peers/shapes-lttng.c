#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "lttng-events.h"

static inline const char *begin_zone(const char *name)
{
    lttng_ust_tracepoint(bench, begin, name);
    return name;
}

static inline void end_zone(const char **name)
{
    (void)name;
    lttng_ust_tracepoint(bench, end);
}

#define ZONE(name) UNTIL_BLOCK_ENDS(const char *, end_zone) = begin_zone(name)
#define SHAPES profiled_shapes
#include "../shapes-of-zones.h"

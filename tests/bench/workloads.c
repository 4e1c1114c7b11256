#include "workloads.h"

#include "segment/ticks.h"

#include <prof.h>
#include <stdio.h>

#define CHILDREN 1000

static volatile uint64_t sink;

void workload_floor(long zones)
{
    for (long i = 0; i < zones; i++) {
        uint64_t begin = prof_read_counter();
        sink = prof_read_counter() - begin;
    }
}

void workload_nested(long zones)
{
    for (long i = 0; i < zones / 4; i++) {
        PROF_SCOPE("frame");
        {
            PROF_SCOPE("solve");
            PROF_SCOPE("assemble");
        }
        PROF_SCOPE("draw");
    }
}

/* The same as workload_nested, with names that are not constants. */
void workload_nested_by_name(long zones)
{
    static char frame[] = "frame", solve[] = "solve", assemble[] = "assemble", draw[] = "draw";
    for (long i = 0; i < zones / 4; i++) {
        prof_begin(frame);
        prof_begin(solve);
        prof_begin(assemble);
        prof_end(assemble);
        prof_end(solve);
        prof_begin(draw);
        prof_end(draw);
        prof_end(frame);
    }
}

void workload_nested_with_cpu_time(long zones)
{
    prof_instrument_add("cpu_time", NULL, NULL, NULL);
    workload_nested(zones);
    prof_instrument_remove("cpu_time");
}

/* The two calls that PROF_SCOPE makes, on sites that are made at run time. */
void workload_children_in_a_loop(long zones)
{
    static char names[CHILDREN][16];
    static ProfSite_ sites[CHILDREN];
    for (int i = 0; i < CHILDREN && !sites[CHILDREN - 1].name; i++) {
        snprintf(names[i], sizeof names[i], "child %d", i);
        sites[i] = (ProfSite_){1, __LINE__, names[i], __FILE__, 0};
    }
    for (long i = 0; i < zones / CHILDREN; i++) {
        PROF_SCOPE("in a loop");
        for (int child = 0; child < CHILDREN; child++)
            prof_token_end_(prof_site_begin_(&sites[child]));
    }
}

/* clang-format off */
#define ONE(name) { PROF_SCOPE(#name); }
#define TEN(n) ONE(n##0) ONE(n##1) ONE(n##2) ONE(n##3) ONE(n##4) \
               ONE(n##5) ONE(n##6) ONE(n##7) ONE(n##8) ONE(n##9)
#define HUNDRED(n) TEN(n##0) TEN(n##1) TEN(n##2) TEN(n##3) TEN(n##4) \
                   TEN(n##5) TEN(n##6) TEN(n##7) TEN(n##8) TEN(n##9)

void workload_children_written_out(long zones)
{
    for (long i = 0; i < zones / CHILDREN; i++) {
        PROF_SCOPE("written out");
        HUNDRED(a) HUNDRED(b) HUNDRED(c) HUNDRED(d) HUNDRED(e)
        HUNDRED(f) HUNDRED(g) HUNDRED(h) HUNDRED(i) HUNDRED(j)
    }
}
/* clang-format on */

#include "styles.h"

#include "shapes.h"

#include <prof.h>

long nested_by_name(long zones)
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
    return zones / 4 * 4;
}

long nested_with_cpu_time(long zones)
{
    const long slowdown = 20;
    prof_instrument_add("cpu_time", NULL, NULL, NULL);
    long made = profiled_shapes[SHAPE_NESTED](zones / slowdown);
    prof_instrument_remove("cpu_time");
    return made;
}

static ProfPath submit(void)
{
    PROF_SCOPE("frame");
    PROF_SCOPE("submit");
    return prof_path();
}

long tasks_under_a_path(long zones)
{
    ProfPath path = submit();
    for (long i = 0; i < zones / 4; i++) {
        PROF_SCOPE_UNDER(path, "task");
    }
    return zones / 4;
}

long zones_in_fibers(long zones)
{
    static char fibers[1000];
    long made = 0;
    for (; made < zones / 10; made += sizeof fibers) {
        for (const char *fiber = fibers; fiber < fibers + sizeof fibers; fiber++) {
            prof_fiber_switch(fiber);
            PROF_BEGIN("request");
        }
        for (const char *fiber = fibers; fiber < fibers + sizeof fibers; fiber++) {
            prof_fiber_switch(fiber);
            PROF_END("request");
        }
    }
    prof_fiber_switch(NULL);
    return made;
}

static long while_paused(ShapeFunc shape, long zones)
{
    prof_pause();
    long made = shape(zones);
    prof_resume();
    return made;
}

long nested_while_paused(long zones)
{
    return while_paused(profiled_shapes[SHAPE_NESTED], zones);
}

long nested_by_name_while_paused(long zones)
{
    return while_paused(nested_by_name, zones);
}

static __attribute__((noinline)) void empty(void)
{
    __asm__ volatile("");
}

long empty_functions(long zones)
{
    for (long i = 0; i < zones / 4; i++) {
        empty();
        empty();
        empty();
        empty();
    }
    return zones / 4 * 4;
}

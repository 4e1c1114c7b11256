/* Built with -finstrument-functions. */
#include "workloads.h"

static __attribute__((noinline)) void timed(void)
{
    __asm__ volatile("");
}

static __attribute__((noinline)) void left_out(void)
{
    __asm__ volatile("");
}

void workload_functions(long zones)
{
    for (long i = 0; i < zones; i++)
        timed();
}

void workload_excluded_functions(long zones)
{
    for (long i = 0; i < zones; i++)
        left_out();
}

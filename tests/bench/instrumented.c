/* Built with -finstrument-functions. */
#include "styles.h"

static __attribute__((noinline)) void timed(void)
{
    __asm__ volatile("");
}

static __attribute__((noinline)) void left_out(void)
{
    __asm__ volatile("");
}

long instrumented_functions(long zones)
{
    for (long i = 0; i < zones; i++)
        timed();
    return zones;
}

long excluded_functions(long zones)
{
    for (long i = 0; i < zones; i++)
        left_out();
    return zones;
}

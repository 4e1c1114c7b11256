#include "library.h"

/* A plug-in is this file under another name, so that its code lies at the same offsets. */
#ifdef PLUG_IN_WORK
#define first_work PLUG_IN_WORK
void first_work(uint64_t steps);
#endif

#define SPIN(steps, factor)                             \
    for (uint64_t i = 0, value = 1; i < (steps); i++) { \
        value = value * (factor) + i;                   \
        __asm__ volatile("" : "+r"(value));             \
    }

__attribute__((noinline)) void first_work(uint64_t steps)
{
    SPIN(steps, 11);
}

void second_work(uint64_t steps)
{
    SPIN(steps, 13);
}

void third_work(uint64_t steps)
{
    SPIN(steps, 19);
}

static inline __attribute__((always_inline)) void inlined_loop(uint64_t steps)
{
    SPIN(steps, 23); /* the inlined line */
}

void outer_work(uint64_t steps)
{
    inlined_loop(steps); /* the calling line */
}

void deep_work(uint64_t steps)
{
    char room[200000];
    __asm__ volatile("" : : "r"(room) : "memory");
    first_work(steps);
    __asm__ volatile("" : : "r"(room) : "memory");
}

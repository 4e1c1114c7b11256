#include "record/instruments/cpu-clock.h"

#include "record/store/clock.h"

/* No thread is switched out and back in this time. */
#define SHORTEST_SWITCH_NS 500

/* The kernel leaves out what a hypervisor takes, which only a true reading shows. */
#define LONGEST_ESTIMATE_NS 100000

uint64_t prof_cpu_clock_read(ProfCpuClock *clock)
{
    uint64_t now = prof_clock_now(), rate = prof_clock_rate();
    uint64_t passed = prof_ns_between(clock->ticks, now, rate);
    if (now >= clock->last_asked && passed <= LONGEST_ESTIMATE_NS &&
        prof_ns_between(clock->last_asked, now, rate) < SHORTEST_SWITCH_NS) {
        clock->last_asked = now;
        return clock->ns + passed;
    }
    clock->ns = prof_read_clock(CLOCK_THREAD_CPUTIME_ID);
    clock->ticks = clock->last_asked = prof_clock_now();
    return clock->ns;
}

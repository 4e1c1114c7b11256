#include "record/instruments/cpu-clock.h"

#include "record/instruments/perf-events.h"
#include "record/store/clock.h"

/* No thread is switched out and back in this time. */
#define SHORTEST_SWITCH_NS 500

/* The kernel leaves out what a hypervisor takes, which only a true reading shows. */
#define LONGEST_ESTIMATE_NS 100000

/* Starting to watch can take the kernel some milliseconds, so only a thread that has spent as much
 * on true readings does it. */
#define CALLS_BEFORE_WATCHING 16384

static __attribute__((noinline)) uint64_t read_truly(ProfThreadResources *own)
{
    ProfCpuClock *clock = &own->cpu_clock;
    if (++clock->system_calls == CALLS_BEFORE_WATCHING && !own->switches)
        prof_perf_watch_switches(own);
    clock->switches = own->switches ? prof_load(*own->switches) : 0;
    clock->ns = prof_read_clock(CLOCK_THREAD_CPUTIME_ID);
    clock->ticks = clock->last_asked = prof_clock_now();
    return clock->ns;
}

uint64_t prof_cpu_clock_read(ProfTrack *track)
{
    ProfThreadResources *own = &track->resources;
    ProfCpuClock *clock = &own->cpu_clock;
    uint64_t now = prof_clock_now(), rate = prof_clock_rate();
    uint64_t passed = prof_ns_between(clock->ticks, now, rate);
    bool has_run_throughout =
        own->switches ? prof_load(*own->switches) == clock->switches
                      : prof_ns_between(clock->last_asked, now, rate) < SHORTEST_SWITCH_NS;
    if (!has_run_throughout || passed > LONGEST_ESTIMATE_NS || now < clock->last_asked)
        return read_truly(own);
    clock->last_asked = now;
    return clock->ns + passed;
}

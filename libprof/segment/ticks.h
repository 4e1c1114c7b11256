/* The clock behind every tick in a segment. A live run's readers use it too, to time open zones. */
#pragma once

#include "base/atomics.h"
#include "segment/layout.h"

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define PROF_NS_PER_SECOND UINT64_C(1000000000)
#define PROF_RATE_SHIFT 32

#if defined(__x86_64__)
#define PROF_COUNTER_CLOCKSOURCE "tsc"
static inline uint64_t prof_read_counter(void)
{
    return __builtin_ia32_rdtsc();
}
#elif defined(__aarch64__)
#define PROF_COUNTER_CLOCKSOURCE "arch_sys_counter"
static inline uint64_t prof_read_counter(void)
{
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}
#else
#error "libprof supports x86-64 and aarch64"
#endif

static inline uint64_t prof_read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * PROF_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* Sleeps for `ns`, which must be under a second. The C library's sleeps would be cancellation
 * points. */
static inline void prof_nap(long ns)
{
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = ns}, NULL);
}

static inline uint64_t prof_read_ticks(uint32_t source)
{
    return source == PROF_TICKS_COUNTER ? prof_read_counter() : prof_read_clock(CLOCK_MONOTONIC);
}

/* Zero if `to` comes first, as it can when two processors' counters differ a little. */
static inline uint64_t prof_ns_between(uint64_t from, uint64_t to, uint64_t rate)
{
    return to > from ? (uint64_t)((ProfU128)(to - from) * rate >> PROF_RATE_SHIFT) : 0;
}

/* The start of the period that the figures cover: the last reset, or else the start of the run. */
static inline uint64_t prof_seg_covers_from(const ProfSegHeader *header)
{
    uint64_t reset_ticks = prof_load(header->reset_ticks);
    return reset_ticks ? reset_ticks : prof_load(header->start_ticks);
}

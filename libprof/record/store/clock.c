#include "record/store/clock.h"

#include "record/store/settings.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define SETTLED_NS PROF_NS_PER_SECOND
#define PAIR_ATTEMPTS 5

typedef struct {
    uint64_t ticks, ns;
} ClockPair;

static bool use_counter;
static ClockPair anchor;
static uint64_t measured_rate;
static bool settled;

/* The ticks at which the rate is next measured. UINT64_MAX while one thread does so, which keeps
 * the others out. */
static uint64_t refine_at;

static bool kernel_trusts_counter(void)
{
    int fd = open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
                  O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    char source[32] = "";
    bool trusted = read(fd, source, sizeof source - 1) > 0 &&
                   strcmp(source, PROF_COUNTER_CLOCKSOURCE "\n") == 0;
    close(fd);
    return trusted;
}

/* Reads CLOCK_MONOTONIC between two readings of the counter. The quickest of a few attempts counts,
 * since any one of them may be interrupted. */
static ClockPair read_pair(void)
{
    ClockPair best = {0};
    uint64_t best_width = UINT64_MAX;
    for (int i = 0; i < PAIR_ATTEMPTS; i++) {
        uint64_t before = prof_read_counter();
        uint64_t ns = prof_read_clock(CLOCK_MONOTONIC);
        uint64_t width = prof_read_counter() - before;
        if (width < best_width) {
            best_width = width;
            best = (ClockPair){before + width / 2, ns};
        }
    }
    return best;
}

static bool rates_agree(uint64_t a, uint64_t b)
{
    return (a > b ? a - b : b - a) <= b / 2000;
}

/* The first second is measured from its start, at doubling intervals. After that each second is
 * measured alone and must agree with the one before, which leaves out a suspend. */
static void measure_rate(void)
{
    ClockPair now = read_pair();
    uint64_t ticks = now.ticks - anchor.ticks, ns = now.ns - anchor.ns;
    uint64_t wait = ticks;
    if (ticks > 0 && ns > 0) {
        uint64_t rate = (uint64_t)(((ProfU128)ns << PROF_RATE_SHIFT) / ticks);
        if (!settled || rates_agree(rate, measured_rate))
            prof_store(prof_header()->tick_rate, rate);
        if (!settled)
            prof_store(prof_header()->fixed_rate, rate);
        measured_rate = rate;
        settled |= ns >= SETTLED_NS;
    }
    if (settled) {
        anchor = now;
        wait = (SETTLED_NS << PROF_RATE_SHIFT) / prof_clock_rate();
    }
    prof_publish(refine_at, now.ticks + wait);
}

void prof_clock_choose(void)
{
    use_counter = !prof_settings.monotonic && kernel_trusts_counter();
    settled = false;
    refine_at = UINT64_MAX;
    if (use_counter)
        anchor = read_pair();
}

void prof_clock_start(void)
{
    ProfSegHeader *header = prof_header();
    header->tick_source = use_counter ? PROF_TICKS_COUNTER : PROF_TICKS_MONOTONIC;
    header->tick_rate = header->fixed_rate = UINT64_C(1) << PROF_RATE_SHIFT;
    header->start_unix_ns = prof_read_clock(CLOCK_REALTIME);
    header->start_ticks = prof_clock_now();
    if (use_counter)
        measure_rate();
}

void prof_clock_refine(uint64_t now)
{
    uint64_t due = prof_load(refine_at);
    if (now >= due && prof_swap_if(refine_at, due, UINT64_MAX))
        measure_rate();
}

uint64_t prof_clock_ns_since(uint64_t began, uint64_t now)
{
    uint64_t earliest = prof_seg_covers_from(prof_header());
    prof_clock_refine(now);
    return prof_ns_between(began > earliest ? began : earliest, now, prof_clock_rate());
}

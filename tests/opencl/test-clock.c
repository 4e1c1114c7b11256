/* The mapping of a device's clock, against simulated clocks whose truth is known. */
#include "opencl/device-clock.h"
#include "support/program.h"

#include <math.h>

#define TICKS_PER_NS 2.5
#define DAY_NS 86400e9

typedef struct {
    ProfDeviceClock clock;
    GRand *random;
    double now;    /* the host's ns */
    double device; /* the device's ns, less `offset` */
    double drift;
    uint64_t offset;
} World;

static World world_new(double drift)
{
    return (World){.random = g_rand_new_with_seed(7),
                   .now = 1e12,
                   .drift = drift,
                   .offset = UINT64_C(1700000000000000000)};
}

static void world_clear(World *world)
{
    g_rand_free(world->random);
    free(world->clock.ends);
}

static void pass(World *world, double ns)
{
    world->now += ns;
    world->device += ns * (1 + world->drift);
}

static uint64_t ticks_of(double ns)
{
    return (uint64_t)(ns * TICKS_PER_NS);
}

/* Enqueues in a call of 2 to 20 µs, and returns how many ns its start is placed from the truth. */
static double misplacement(World *world, double wait, gboolean is_bracketed)
{
    uint64_t before_call = ticks_of(world->now);
    pass(world, g_rand_double_range(world->random, 1e3, 10e3));
    double true_start = world->now + wait;
    ProfCommandTimes times = {.queued = world->offset + (uint64_t)world->device,
                              .before_call = is_bracketed ? before_call : 0};
    times.start = times.queued + (uint64_t)(wait * (1 + world->drift));
    times.end = times.start + 5000;
    pass(world, g_rand_double_range(world->random, 1e3, 10e3));
    times.after_call = ticks_of(world->now);
    times.seen_finished = ticks_of(true_start + 10e6);

    uint64_t start = prof_device_clock_place(&world->clock, &times, TICKS_PER_NS);
    g_assert_cmpuint(start, >=, before_call);
    return fabs((double)start / TICKS_PER_NS - true_start);
}

static double worst_over(World *world, int commands, double gap, gboolean is_bracketed)
{
    double worst = 0;
    for (int i = 0; i < commands; i++) {
        pass(world, gap);
        worst = fmax(worst, misplacement(world, 50e3, is_bracketed));
    }
    return worst;
}

static void test_many_brackets_are_tighter_than_one(void)
{
    World world = world_new(100e-6);
    g_assert_cmpfloat(worst_over(&world, 100, 10e3, TRUE), <, 5e3);
    g_assert_cmpfloat(worst_over(&world, 100000, 10e3, TRUE), <, 1e3);
    world_clear(&world);
}

static void test_a_long_wait_is_corrected_for_drift_that_changes(void)
{
    World world = world_new(100e-6);
    for (int round = 0; round < 4; round++, world.drift = -world.drift) {
        worst_over(&world, 30000, 1e6, TRUE);
        /* Uncorrected, it would be off by a millisecond. */
        g_assert_cmpfloat(misplacement(&world, 10e9, TRUE), <, 110e3);
    }
    world_clear(&world);
}

static void test_idle_days_jumps_and_wraps_leave_no_trace(void)
{
    World world = world_new(-100e-6);
    const int64_t jumps[] = {0, 3600000000000, -(INT64_C(1) << 36), 40000};
    for (size_t i = 0; i < G_N_ELEMENTS(jumps); i++) {
        world.offset += (uint64_t)jumps[i];
        g_assert_cmpfloat(worst_over(&world, 2000, 1e6, TRUE), <, 10e3);
    }
    g_assert_cmpfloat(worst_over(&world, 400, DAY_NS, TRUE), <, 10e3);
    world_clear(&world);
}

static void test_an_upper_bound_alone_follows_drift_both_ways(void)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        World world = world_new(sign * 100e-6);
        g_assert_cmpfloat(worst_over(&world, 100000, 1e6, FALSE), <, 11e3);
        world_clear(&world);
    }
}

#define BATCH 40

typedef struct {
    double drift, gap_ns, longest_ns;
    guint queues; /* that take turns, each waiting for the last */
    gboolean is_bracketed;
} Sequence;

/* Batches of commands that run one after another, from enqueues of which a few are slow. Returns by
 * how many ns the latest is placed after its true start. */
static double assert_no_overlap(Sequence sequence)
{
    World world = world_new(sequence.drift);
    uint64_t device_end = 0, placed_end = 0;
    double latest = 0;
    for (int round = 0; round < 300; round++) {
        ProfCommandTimes batch[BATCH];
        for (guint i = 0; i < BATCH; i++) {
            ProfCommandTimes *times = &batch[i];
            *times =
                (ProfCommandTimes){.before_call = sequence.is_bracketed ? ticks_of(world.now) : 0,
                                   .queue = i % sequence.queues};
            pass(&world, g_rand_double_range(world.random, 1e3, 10e3));
            times->queued = world.offset + (uint64_t)world.device;
            times->start = MAX(times->queued, device_end + (uint64_t)sequence.gap_ns);
            device_end = times->end = times->start + (i % 2 ? 1 : (uint64_t)sequence.longest_ns);
            gboolean is_slow = sequence.is_bracketed && round % 50 == 0 && i == 0;
            pass(&world, is_slow ? 50e6 : g_rand_double_range(world.random, 1e3, 10e3));
            times->after_call = ticks_of(world.now);
        }
        pass(&world, fmax((double)(device_end - world.offset) - world.device, 0) + 20e3);
        for (ProfCommandTimes *times = batch; times < batch + BATCH; times++) {
            times->seen_finished = ticks_of(world.now);
            uint64_t start = prof_device_clock_place(&world.clock, times, TICKS_PER_NS);
            g_assert_cmpuint(start, >=, placed_end);
            placed_end = start + ticks_of((double)(times->end - times->start));
            double ago = (world.device - (double)(times->start - world.offset)) / (1 + world.drift);
            latest = fmax(latest, (double)start / TICKS_PER_NS - (world.now - ago));
        }
        pass(&world, 5e6);
    }
    world_clear(&world);
    return latest;
}

static void test_commands_that_follow_each_other_never_overlap(void)
{
    for (int sign = -1; sign <= 1; sign++) {
        double drift = sign * 100e-6;
        g_assert_cmpfloat(assert_no_overlap((Sequence){drift, 0, 100e3, 1, TRUE}), <, 15e3);
        g_assert_cmpfloat(assert_no_overlap((Sequence){drift, 300, 100e3, 3, TRUE}), <, 15e3);
        g_assert_cmpfloat(assert_no_overlap((Sequence){drift, 300, 100e3, 1, FALSE}), <, 15e3);
        g_assert_cmpfloat(assert_no_overlap((Sequence){drift, 1e3, 100e6, 1, TRUE}), <, 500e3);
    }
}

static void test_a_real_overlap_stays(void)
{
    for (uint32_t other_queue = 0; other_queue < 2; other_queue++) {
        ProfDeviceClock clock = {0};
        ProfCommandTimes first = {1000, 2000, 90000, 5000000, 5000100, 6000000, 0};
        ProfCommandTimes second = {1500, 3000, 4000, 5000500, 5000600, 6000000, other_queue};
        uint64_t start = prof_device_clock_place(&clock, &first, 1);
        g_assert_cmpuint(prof_device_clock_place(&clock, &second, 1), ==, start + 1000);
        free(clock.ends);
    }
}

static void test_a_queue_that_never_rests_stays_near_the_present(void)
{
    World world = world_new(400e-6);
    for (int i = 0; i < 1000; i++) {
        ProfCommandTimes times = {.before_call = ticks_of(world.now),
                                  .after_call = ticks_of(world.now + 2e3)};
        times.queued = times.start = world.offset + (uint64_t)world.device;
        pass(&world, 1e9);
        times.end = world.offset + (uint64_t)world.device;
        times.seen_finished = ticks_of(world.now);
        g_assert_cmpuint(prof_device_clock_place(&world.clock, &times, TICKS_PER_NS), <,
                         times.before_call + ticks_of(1e6));
    }
    world_clear(&world);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/clock/many-brackets-are-tighter-than-one", test_many_brackets_are_tighter_than_one);
    test_add("/clock/a-long-wait-is-corrected-for-drift-that-changes",
             test_a_long_wait_is_corrected_for_drift_that_changes);
    test_add("/clock/idle-days-jumps-and-wraps-leave-no-trace",
             test_idle_days_jumps_and_wraps_leave_no_trace);
    test_add("/clock/an-upper-bound-alone-follows-drift-both-ways",
             test_an_upper_bound_alone_follows_drift_both_ways);
    test_add("/clock/commands-that-follow-each-other-never-overlap",
             test_commands_that_follow_each_other_never_overlap);
    test_add("/clock/a-real-overlap-stays", test_a_real_overlap_stays);
    test_add("/clock/a-queue-that-never-rests-stays-near-the-present",
             test_a_queue_that_never_rests_stays_near_the_present);
    return g_test_run();
}

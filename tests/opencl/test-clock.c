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
    g_rand_free(world.random);
}

static void test_a_long_wait_is_corrected_for_drift_that_changes(void)
{
    World world = world_new(100e-6);
    for (int round = 0; round < 4; round++, world.drift = -world.drift) {
        worst_over(&world, 30000, 1e6, TRUE);
        /* Uncorrected, it would be off by a millisecond. */
        g_assert_cmpfloat(misplacement(&world, 10e9, TRUE), <, 110e3);
    }
    g_rand_free(world.random);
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
    g_rand_free(world.random);
}

static void test_an_upper_bound_alone_follows_drift_both_ways(void)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        World world = world_new(sign * 100e-6);
        g_assert_cmpfloat(worst_over(&world, 100000, 1e6, FALSE), <, 11e3);
        g_rand_free(world.random);
    }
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
    return g_test_run();
}

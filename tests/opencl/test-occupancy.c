/* The union of a device's commands, against a count of each nanosecond. */
#include "opencl/occupancy.h"
#include "support/program.h"

#define LENGTH 600
#define ORIGIN 1000

static void add(ProfOccupancy *occupancy, uint64_t from, uint64_t until, uint8_t runs)
{
    prof_occupancy_add(
        occupancy, (ProfStretch){.from = from, .until = until, .runs = PROF_RUNS_ANY | runs}, 1);
}

static void check_against(const ProfOccupancy *occupancy, const uint8_t runs[LENGTH])
{
    uint64_t expected[PROF_USAGE_SPAN] = {0};
    for (size_t i = 0; i < LENGTH; i++) {
        expected[PROF_USAGE_BUSY] += runs[i] != 0;
        expected[PROF_USAGE_KERNELS] += (runs[i] & PROF_RUNS_KERNEL) != 0;
        expected[PROF_USAGE_TRANSFERS] += (runs[i] & PROF_RUNS_TRANSFER) != 0;
        expected[PROF_USAGE_OVERLAP] += runs[i] & PROF_RUNS_KERNEL && runs[i] & PROF_RUNS_TRANSFER;
    }
    g_assert_cmpmem(occupancy->gained, sizeof expected, expected, sizeof expected);
    for (const ProfStretch *each = occupancy->first; each; each = each->next) {
        g_assert_true(!each->next || each->until <= each->next->from);
        for (uint64_t ns = each->from; ns < each->until; ns++)
            g_assert_cmpuint(each->runs, ==, runs[ns - ORIGIN]);
    }
}

/* Its memory comes from a run's segment. */
SCENARIO(random_commands)
{
    g_assert_true(prof_private_start());
    g_autoptr(GRand) random = g_rand_new_with_seed(18);
    for (int round = 0; round < 200; round++) {
        ProfOccupancy occupancy = {0};
        uint8_t runs[LENGTH] = {0};
        uint64_t first = UINT64_MAX, last = 0;
        for (int i = 0; i < 40; i++) {
            uint64_t from = (uint64_t)g_rand_int_range(random, 0, LENGTH - 100);
            uint64_t until = from + (uint64_t)g_rand_int_range(random, 0, i % 8 ? 6 : 100);
            uint8_t sort = (uint8_t)(2 * g_rand_int_range(random, 0, 3));
            for (uint64_t ns = from; ns < until; ns++)
                runs[ns] |= PROF_RUNS_ANY | sort;
            first = MIN(first, from);
            last = MAX(last, until);
            add(&occupancy, ORIGIN + from, ORIGIN + until, sort);
            check_against(&occupancy, runs);
            g_assert_cmpuint(occupancy.gained[PROF_USAGE_SPAN], ==, last - first);
        }
        g_assert_false(occupancy.is_off);
    }
}

static void test_any_order_gives_the_union(void)
{
    prof_snapshot_free(record("random_commands", NULL));
}

SCENARIO(late_commands)
{
    g_assert_true(prof_private_start());
    ProfOccupancy occupancy = {0};
    add(&occupancy, 100, 200, 0);
    add(&occupancy, 300, 400, 0);
    occupancy.last->is_settled = true;
    add(&occupancy, 350, 500, 0);
    g_assert_false(occupancy.has_filled_settled_gap);
    add(&occupancy, 250, 260, 0);
    g_assert_true(occupancy.has_filled_settled_gap);
    g_assert_false(occupancy.is_off);

    prof_occupancy_drop_first(&occupancy);
    add(&occupancy, 150, 210, 0);
    g_assert_true(occupancy.is_off);
    g_assert_cmpuint(occupancy.gained[PROF_USAGE_BUSY], ==, 100 + 10 + 10 + 200);
}

static void test_a_command_that_comes_too_late_is_noticed(void)
{
    prof_snapshot_free(record("late_commands", NULL));
}

static void add_after_pauses(ProfOccupancy *occupancy, uint64_t from, uint32_t pauses)
{
    prof_occupancy_add(
        occupancy,
        (ProfStretch){.from = from, .until = from + 10, .runs = PROF_RUNS_ANY, .pauses = pauses},
        1);
}

SCENARIO(paused_commands)
{
    g_assert_true(prof_private_start());
    ProfOccupancy occupancy = {0};
    add_after_pauses(&occupancy, 100, 0);
    add_after_pauses(&occupancy, 1100, 1);
    g_assert_cmpuint(occupancy.gained[PROF_USAGE_SPAN], ==, 10 + 10);
    /* Another queue's, from either side of the pause. */
    add_after_pauses(&occupancy, 1000, 1);
    add_after_pauses(&occupancy, 200, 0);
    g_assert_cmpuint(occupancy.gained[PROF_USAGE_SPAN], ==, 110 + 110);
    /* Enqueued before the pause, and run after it. */
    add_after_pauses(&occupancy, 1050, 0);
    add_after_pauses(&occupancy, 1200, 0);
    g_assert_cmpuint(occupancy.gained[PROF_USAGE_SPAN], ==, 110 + 210);
}

static void test_only_the_gap_across_a_pause_is_left_out(void)
{
    prof_snapshot_free(record("paused_commands", NULL));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/occupancy/any-order-gives-the-union", test_any_order_gives_the_union);
    test_add("/occupancy/a-command-that-comes-too-late-is-noticed",
             test_a_command_that_comes_too_late_is_noticed);
    test_add("/occupancy/only-the-gap-across-a-pause-is-left-out",
             test_only_the_gap_across_a_pause_is_left_out);
    return g_test_run();
}

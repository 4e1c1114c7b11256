/* Ranges by subtraction and by events, against what the program is known to have recorded. */
#include "core/live/ring-drain.h"
#include "core/range/sum-events.h"
#include "core/range/trend.h"
#include "segment/ticks.h"
#include "snapshot/read/read-segment.h"
#include "support/inspect.h"

#include <prof.h>
#include <pthread.h>

#define PHASES 4
#define NAMES 6

static ProfTimedSnapshot *read_timed(ProfSegmentView *view, gboolean has_ended,
                                     const ProfTimedSnapshot *previous)
{
    const ProfSnapshot *earlier = previous ? previous->snapshot : NULL;
    ProfSnapshot *snapshot = prof_snapshot_new_like(earlier);
    g_assert_cmpint(prof_snapshot_add_segment_again(snapshot, view, earlier), ==, 0);
    return prof_timed_snapshot_new_whole(snapshot, has_ended, previous);
}

static void record_phase(guint32 phase)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(phase);
    for (int i = g_rand_int_range(random, 200, 2000); i > 0; i--) {
        int which = g_rand_int_range(random, 0, NAMES);
        char name[] = {(char)('a' + which), '\0'};
        prof_record(name, (uint64_t)g_rand_int_range(random, 0, 10 << (4 * which)));
        prof_counter("level", g_rand_double_range(random, -5, 5) + phase);
    }
}

SCENARIO(phases)
{
    for (guint32 phase = 0; phase < PHASES; phase++) {
        record_phase(phase);
        checkpoint();
    }
}

SCENARIO(late_phases)
{
    for (guint32 phase = 2; phase < PHASES; phase++)
        record_phase(phase);
}

typedef struct {
    Program *program;
    ProfSegmentView *view;
    ProfHistory *history;
    ProfRingDrain *drain;
    GPtrArray *snapshots;
} Watch;

static void watch_clear(Watch *watch)
{
    g_ptr_array_unref(watch->snapshots);
    prof_ring_drain_free(watch->drain);
    prof_history_free(watch->history);
    prof_segment_view_close(watch->view);
    g_free(watch->view);
    program_free(watch->program);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watch, watch_clear)

/* With a snapshot, and a checkpoint, at each of the scenario's stops. */
static Watch watch(const char *scenario, const char *settings, int stops)
{
    Watch self = {program_start(scenario, settings), g_new0(ProfSegmentView, 1), prof_history_new(),
                  NULL, g_ptr_array_new_with_free_func((GDestroyNotify)prof_timed_snapshot_unref)};
    for (int i = 0; i < stops; i++) {
        if (i > 0)
            program_continue(self.program);
        program_await_checkpoint(self.program);
        if (i == 0) {
            g_autofree char *path = program_dup_segment_path(self.program);
            g_assert_true(prof_segment_open(self.view, path, NULL));
            self.drain = prof_ring_drain_new(self.history, 0, self.view,
                                             prof_segment_view_header(self.view)->start_unix_ns);
        }
        prof_ring_drain_read(self.drain);
        prof_ring_drain_scan_nodes(self.drain);
        g_usleep(5000);
        g_ptr_array_add(self.snapshots,
                        read_timed(self.view, TRUE, i > 0 ? self.snapshots->pdata[i - 1] : NULL));
        g_usleep(5000);
    }
    return self;
}

static ProfTimedSnapshot *since(const Watch *watch, guint stop)
{
    ProfTimedSnapshot *last = watch->snapshots->pdata[watch->snapshots->len - 1];
    return prof_timed_snapshot_since(last, last->checkpoints->pdata[stop]);
}

static ProfSnapshot *sums(const Watch *watch, guint from, guint to, uint64_t *missing)
{
    ProfTimedSnapshot **snapshots = (ProfTimedSnapshot **)watch->snapshots->pdata;
    return prof_sum_events(snapshots[watch->snapshots->len - 1]->snapshot, watch->history,
                           (ProfInterval){snapshots[from]->covers.to, snapshots[to]->covers.to},
                           NULL, missing);
}

static void assert_same_calls(const ProfNode *node, const ProfNode *expected)
{
    const ProfFigures *got = node->figures, *real = expected->figures;
    g_assert_true(got->count == real->count && got->total == real->total &&
                  got->squares == real->squares && !got->inexact);
    size_t length = prof_bucket_list_length(real->buckets);
    g_assert_cmpuint(prof_bucket_list_length(got->buckets), ==, length);
    for (size_t i = 0; i < length; i++) {
        ProfBucket bucket = prof_bucket_list_get(got->buckets, i),
                   real_bucket = prof_bucket_list_get(real->buckets, i);
        g_assert_cmpmem(&bucket, sizeof bucket, &real_bucket, sizeof real_bucket);
    }
    double min = prof_statistic(node, PROF_STAT_MIN), max = prof_statistic(node, PROF_STAT_MAX);
    double real_min = prof_statistic(expected, PROF_STAT_MIN);
    double real_max = prof_statistic(expected, PROF_STAT_MAX);
    g_assert_true(got->rough_min ? min <= real_min : min == real_min);
    g_assert_true(got->rough_max ? max >= real_max : max == real_max);
    if (node->kind != PROF_KIND_COUNTER)
        g_assert_true(min >= real_min * 0.996 && max <= real_max * 1.004);
    for (ProfStatistic each = PROF_STAT_MEAN; each <= PROF_STAT_STDDEV; each += 3)
        g_assert_cmpfloat_with_epsilon(prof_statistic(node, each), prof_statistic(expected, each),
                                       1e-6);
}

static void assert_is_the_late_phases(const ProfSnapshot *range)
{
    g_assert_cmpuint(range->tracks->node_count, ==, 1 + NAMES + 1);
    g_autoptr(Program) program = program_start("late_phases", "PROF_KEEP=1");
    program_finish_quietly(program);
    g_autoptr(ProfSnapshot) expected = program_read(program);
    PROF_FOR_EACH_CHILD (node, expected->tracks->top->first_child)
        assert_same_calls(
            prof_tree_find(range->tracks, range->tracks->top->first_child, node->kind, node->name),
            node);
}

static void test_subtraction_equals_a_run_of_the_range_alone_with_no_events(void)
{
    g_auto(Watch) run = watch("phases", "PROF_RING=4K", PHASES);
    g_autoptr(ProfTimedSnapshot) range = since(&run, 1);
    assert_is_the_late_phases(range->snapshot);
    g_autoptr(ProfTimedSnapshot) nothing = since(&run, PHASES - 1);
    g_assert_cmpuint(nothing->snapshot->tracks->node_count, ==, 0);
}

static void test_events_add_up_to_the_same(void)
{
    g_auto(Watch) run = watch("phases", NULL, PHASES);
    uint64_t missing;
    g_autoptr(ProfSnapshot) range = sums(&run, 1, PHASES - 1, &missing);
    g_assert_cmpuint(missing, ==, 0);
    assert_is_the_late_phases(range);
    g_assert_true(prof_figures_are_exact(node_at(range->tracks, "main/f")->figures));

    g_autoptr(ProfJob) job = prof_job_new("");
    g_cancellable_cancel(prof_job_get_cancellable(job));
    const ProfTimedSnapshot *last = run.snapshots->pdata[PHASES - 1];
    g_assert_null(prof_sum_events(last->snapshot, run.history, last->covers, job, &missing));
}

static void test_a_range_with_gaps_says_so(void)
{
    g_auto(Watch) run = watch("phases", "PROF_RING=4K", PHASES);
    uint64_t missing;
    g_autoptr(ProfSnapshot) range = sums(&run, 1, PHASES - 1, &missing);
    g_assert_cmpuint(missing, >, 0);
    g_assert_cmpuint(count_losses(range, PROF_LOSS_NOT_IN_RANGE), ==, missing);
    g_assert_true(node_at(range->tracks, "main/level")->figures->inexact);
    PROF_FOR_EACH_CHILD (node, node_at(range->tracks, "main"))
        g_assert_false(node->figures->has_first);
}

static void test_the_trend_has_each_interval_apart(void)
{
    g_auto(Watch) run = watch("phases", NULL, PHASES);
    const ProfTimedSnapshot *last = run.snapshots->pdata[PHASES - 1];
    const ProfNode *level = node_at(last->snapshot->tracks, "main/level");
    g_autoptr(GArray) points = prof_trend_measure(last, level);
    g_assert_cmpuint(points->len, ==, PHASES);
    uint64_t count = 0;
    for (guint i = 0; i < PHASES; i++) {
        g_assert_cmpfloat_with_epsilon(g_array_index(points, ProfTrendPoint, i).mean, i, 0.45);
        count += g_array_index(points, ProfTrendPoint, i).count;
    }
    g_assert_cmpuint(count, ==, level->figures->count);
}

static pthread_barrier_t turn;

static void *work_twice(void *unused)
{
    prof_thread_name("worker");
    for (int i = 0; i < 2; i++) {
        prof_record("job", i ? 7 : 1000);
        pthread_barrier_wait(&turn);
        pthread_barrier_wait(&turn);
    }
    return unused;
}

SCENARIO(changes)
{
    pthread_t threads[2];
    pthread_barrier_init(&turn, NULL, 3);
    PROF_BEGIN("long");
    PROF_END("stray");
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work_twice, NULL);
    for (int i = 0; i < 4; i++) {
        pthread_barrier_wait(&turn);
        if (i == 0)
            checkpoint();
    }
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    checkpoint();
    PROF_END("long");
    checkpoint();
    prof_reset();
    prof_record("after", 5);
    checkpoint();
}

static void test_threads_that_end_zones_that_straddle_and_resets(void)
{
    g_auto(Watch) run = watch("changes", NULL, 4);
    ProfTimedSnapshot *ended = run.snapshots->pdata[2];
    g_autoptr(ProfTimedSnapshot) range =
        prof_timed_snapshot_since(ended, ended->checkpoints->pdata[0]);
    assert_outline(range->snapshot->tracks, "main(long:1) worker(job:1) worker #2(job:1)");
    assert_losses(range->snapshot, "");
    g_assert_cmpuint(node_at(range->snapshot->tracks, "worker/job")->figures->max, ==, 7);
    const ProfNode *straddling = node_at(range->snapshot->tracks, "main/long");
    g_assert_true(straddling->time <= range->snapshot->runs->elapsed);
    g_assert_true(straddling->time + 5000000 <= straddling->figures->total);

    uint64_t missing;
    ProfTimedSnapshot **snapshots = (ProfTimedSnapshot **)run.snapshots->pdata;
    ProfInterval inside = {snapshots[0]->covers.to, snapshots[1]->covers.to};
    g_autoptr(ProfSnapshot) summed =
        prof_sum_events(ended->snapshot, run.history, inside, NULL, &missing);
    assert_outline(summed->tracks, "main(long:0+) worker(job:1) worker #2(job:1)");
    g_assert_cmpint(node_at(summed->tracks, "main/long")->time, ==, inside.to - inside.from);

    g_autoptr(ProfTimedSnapshot) over_a_reset = since(&run, 0);
    assert_outline(over_a_reset->snapshot->tracks, "main(after:1)");
}

static void test_a_zone_that_was_open_at_death_ends_there(void)
{
    g_auto(Watch) run = watch("changes", NULL, 1);
    program_kill(run.program);
    g_assert_cmpint(prof_segment_view_state(run.view), ==, PROF_RUN_DIED);
    prof_ring_drain_finish(run.drain);
    g_usleep(20000);
    g_autoptr(ProfTimedSnapshot) dead = read_timed(run.view, TRUE, NULL);
    ProfTimestamp death = run.history->now, later = 100 * (ProfTimestamp)PROF_NS_PER_SECOND + death;
    uint64_t missing;
    g_autoptr(ProfSnapshot) across =
        prof_sum_events(dead->snapshot, run.history, (ProfInterval){0, later}, NULL, &missing);
    g_assert_true(node_at(across->tracks, "main/long")->time <= (ProfU128)death);
    g_autoptr(ProfSnapshot) after = prof_sum_events(
        dead->snapshot, run.history, (ProfInterval){death + 1, later}, NULL, &missing);
    g_assert_cmpuint(after->tracks->node_count, ==, 0);

    g_autoptr(ProfTimedSnapshot) in_a_live_command = read_timed(run.view, FALSE, NULL);
    g_assert_cmpint(in_a_live_command->covers.to, >, dead->covers.to + 10000000);
}

static void test_checkpoints_stay_few_and_near_any_time(void)
{
    g_autoptr(ProfSnapshot) empty = prof_snapshot_new();
    const int64_t second = PROF_NS_PER_SECOND;
    ProfTimedSnapshot timed = {0};
    for (; timed.covers.to < 3600 * second; timed.covers.to += second / 2) {
        g_autoptr(GPtrArray) old = timed.checkpoints;
        ProfCheckpoint *newest = prof_checkpoint_new(empty, timed.covers.to);
        timed.checkpoints = prof_checkpoints_add(old, newest);
        prof_checkpoint_unref(newest);
    }
    g_assert_cmpuint(timed.checkpoints->len, <=, 128);
    for (guint seconds = 5; seconds < 3400; seconds++) {
        double ago =
            (double)(timed.covers.to - prof_timed_snapshot_look_back(&timed, seconds)->at) / 1e9;
        g_assert_cmpfloat_with_epsilon(ago, seconds, 0.3 + seconds * 0.07);
    }
    g_assert_null(prof_timed_snapshot_look_back(&timed, 4000));
    g_ptr_array_unref(timed.checkpoints);
}

SCENARIO(a_zone_and_a_span)
{
    prof_begin("zone");
    g_usleep(20000);
    prof_end("zone");
    prof_record("span", 15000000);
    checkpoint();
}

static void test_a_sum_places_the_longest_call_as_the_totals_do_in_a_later_run(void)
{
    g_auto(Watch) run = watch("a_zone_and_a_span", NULL, 1);
    const ProfSnapshot *whole = ((ProfTimedSnapshot *)run.snapshots->pdata[0])->snapshot;
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfRingDrain) drain =
        prof_ring_drain_new(history, 0, run.view, whole->runs->started_at - 5000000000);
    prof_ring_drain_finish(drain);
    uint64_t missing;
    g_autoptr(ProfSnapshot) sum =
        prof_sum_events(whole, history, prof_history_get_extent(history), NULL, &missing);
    static const char *const paths[] = {"main/zone", "main/span"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        g_assert_cmpfloat_with_epsilon((double)node_at(sum->tracks, paths[i])->figures->max_at,
                                       (double)node_at(whole->tracks, paths[i])->figures->max_at,
                                       5e6);
}

SCENARIO(before_and_after_a_mark)
{
    prof_record("old", 900);
    prof_record("once more", 900);
    prof_begin("zone");
    prof_end("zone");
    checkpoint();
    prof_record("once more", 40);
    for (uint64_t ns = 3; ns > 0; ns--) {
        prof_record("old", ns);
        prof_record("new", 10 + ns);
        prof_begin("zone");
        g_usleep(ns == 3 ? 2000 : 0);
        prof_end("zone");
    }
    prof_record("reaches back", 1);
    prof_record("reaches back", PROF_NS_PER_SECOND);
    checkpoint();
}

static void assert_first(const ProfSnapshot *range, const char *path, const char *expected)
{
    g_assert_cmpstr(prof_statistic_text(node_at(range->tracks, path), PROF_STAT_FIRST).text, ==,
                    expected);
}

static void test_a_range_has_its_own_first_call_or_none(void)
{
    g_auto(Watch) run = watch("before_and_after_a_mark", NULL, 2);
    g_autoptr(ProfTimedSnapshot) rest = since(&run, 0);
    assert_first(rest->snapshot, "main/old", "?");
    assert_first(rest->snapshot, "main/zone", "?");
    assert_first(rest->snapshot, "main/once more", "40 ns");
    assert_first(rest->snapshot, "main/new", "13 ns");

    uint64_t missing;
    g_autoptr(ProfSnapshot) sum = sums(&run, 0, 1, &missing);
    assert_first(sum, "main/old", "3 ns");
    assert_first(sum, "main/new", "13 ns");
    assert_first(sum, "main/reaches back", "?");
    g_assert_cmpfloat(prof_statistic(node_at(sum->tracks, "main/zone"), PROF_STAT_FIRST), >, 1.9e6);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/ranges/subtraction",
             test_subtraction_equals_a_run_of_the_range_alone_with_no_events);
    test_add("/ranges/events", test_events_add_up_to_the_same);
    test_add("/ranges/gaps", test_a_range_with_gaps_says_so);
    test_add("/ranges/trend", test_the_trend_has_each_interval_apart);
    test_add("/ranges/changes", test_threads_that_end_zones_that_straddle_and_resets);
    test_add("/ranges/death", test_a_zone_that_was_open_at_death_ends_there);
    test_add("/ranges/checkpoints", test_checkpoints_stay_few_and_near_any_time);
    test_add("/ranges/place-of-the-longest-call",
             test_a_sum_places_the_longest_call_as_the_totals_do_in_a_later_run);
    test_add("/ranges/first-call", test_a_range_has_its_own_first_call_or_none);
    return g_test_run();
}

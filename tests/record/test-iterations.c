#include "support/inspect.h"
#include "support/program.h"

#include <prof.h>
#include <pthread.h>

static const ProfFigures *sums_at(const ProfTree *tree, const char *path)
{
    return prof_node_metric(node_at(tree, path), "iteration_time");
}

SCENARIO(known_sums)
{
    /* The sums are 30, none, 0 and 60; the last call is in an iteration that never ends. */
    prof_record("work", 10);
    prof_record("work", 20);
    prof_iteration();
    prof_iteration();
    prof_record("work", 0);
    prof_iteration();
    for (int i = 0; i < 3; i++)
        prof_record("work", 20);
    prof_iteration();
    prof_record("work", 1000);
}

static void test_sums_cover_the_iterations_with_a_call(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("known_sums", "PROF_CSV=out.csv");
    assert_outline(snapshot->tracks, "main(work:7 (iteration):4)");
    g_assert_null(sums_at(snapshot->tracks, "main/(iteration)"));
    g_assert_true(node_at(snapshot->tracks, "main/(iteration)")->figures->has_first);
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_series(rows, "span", "work", "iteration_time",
                  "unit=ns count=3 total=90 self= min=0 max=60 mean=30 p50=30 open= exact=1");
    g_assert_cmpstr(g_hash_table_lookup(rows->pdata[1], "histogram"), ==,
                    "0..0=1 30..30=1 60..60=1");
}

SCENARIO(hot_zones)
{
    for (int iteration = 0; iteration < 50; iteration++) {
        for (int i = 0; i < 7 * iteration + 1; i++) {
            PROF_SCOPE("always");
            if (iteration % 5 == 0) {
                PROF_SCOPE("sometimes");
            }
        }
        prof_iteration();
    }
}

static void test_every_hot_zone_is_in_one_sum(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("hot_zones", NULL);
    static const char *const paths[] = {"main/always", "main/always/sometimes"};
    for (int i = 0; i < 2; i++) {
        const ProfFigures *sums = sums_at(snapshot->tracks, paths[i]);
        g_assert_cmpuint(sums->count, ==, i == 0 ? 50 : 10);
        g_assert_cmpuint(prof_bucket_list_sum(sums->buckets), ==, sums->count);
        g_assert_true(sums->total == node_at(snapshot->tracks, paths[i])->figures->total);
    }
    g_assert_true(node_at(snapshot->tracks, "main/(iteration)")->figures->total >=
                  node_at(snapshot->tracks, "main/always")->figures->total);
}

#define WORKERS 3

static pthread_barrier_t barrier;

static gpointer work_in_pool(gpointer number)
{
    prof_thread_name("worker");
    for (uint64_t round = 1;; round++) {
        pthread_barrier_wait(&barrier);
        for (uint64_t i = 0; i < round; i++) {
            PROF_SCOPE("task");
            prof_record("job", 10 * GPOINTER_TO_UINT(number));
        }
        pthread_barrier_wait(&barrier);
    }
    return NULL;
}

SCENARIO(pool)
{
    pthread_barrier_init(&barrier, NULL, WORKERS + 1);
    for (guint number = 1; number <= WORKERS; number++)
        g_thread_new(NULL, work_in_pool, GUINT_TO_POINTER(number));
    for (int round = 0; round < 4; round++) {
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
        prof_iteration();
        checkpoint();
    }
}

static void test_an_idle_worker_has_its_sums_at_once(void)
{
    g_autoptr(Program) program = program_start("pool", NULL);
    for (uint64_t round = 1; round <= 4; round++) {
        program_await_checkpoint(program);
        g_autoptr(ProfSnapshot) snapshot = program_read(program);
        g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
        const ProfFigures *sums = sums_at(tree, "worker/task/job");
        g_assert_cmpuint(sums->count, ==, WORKERS * round);
        g_assert_cmpuint(prof_bucket_list_sum(sums->buckets), ==, sums->count);
        g_assert_cmpuint(sums->min, ==, 10);
        g_assert_cmpuint(sums->max, ==, 30 * round);
        g_assert_true(sums->total == 60 * round * (round + 1) / 2 && !sums->inexact);
        g_assert_true(sums_at(tree, "worker/task")->total ==
                      node_at(tree, "worker/task")->figures->total);
        program_continue(program);
    }
    program_finish_quietly(program);
}

static gpointer record_two(gpointer unused)
{
    prof_record("job", 3);
    prof_record("job", 4);
    return unused;
}

SCENARIO(never_resting)
{
    prof_iteration();
    checkpoint();
    for (;;) {
        record_two(NULL);
        prof_iteration();
    }
}

static void test_a_live_reader_never_sees_part_of_an_iteration(void)
{
    g_autoptr(Program) program = program_start("never_resting", NULL);
    program_await_checkpoint(program);
    program_continue(program);
    uint64_t seen = 0;
    for (int readings = 0; readings < test_rounds(3000, 100);) {
        g_autoptr(ProfSnapshot) snapshot = program_read(program);
        const ProfNode *root = snapshot->tracks->top->first_child;
        const ProfFigures *sums =
            root ? prof_node_metric(root->last_child, "iteration_time") : NULL;
        if (!sums || sums->inexact)
            continue;
        g_assert_true(sums->min == 7 && sums->max == 7 && sums->count >= seen);
        seen = sums->count;
        readings++;
    }
    program_kill(program);
}

SCENARIO(short_threads)
{
    for (int round = 0; round < 5; round++) {
        g_thread_join(g_thread_new("brief", record_two, NULL));
        prof_iteration();
    }
}

static void test_threads_that_have_ended_keep_their_sums(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("short_threads", NULL);
    const ProfFigures *sums = sums_at(snapshot->tracks, "brief/job");
    g_assert_true(sums->count == 5 && sums->min == 7 && sums->max == 7);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/iterations/sums-cover-the-iterations-with-a-call",
             test_sums_cover_the_iterations_with_a_call);
    test_add("/iterations/every-hot-zone-is-in-one-sum", test_every_hot_zone_is_in_one_sum);
    test_add("/iterations/an-idle-worker-has-its-sums-at-once",
             test_an_idle_worker_has_its_sums_at_once);
    test_add("/iterations/a-live-reader-never-sees-part-of-an-iteration",
             test_a_live_reader_never_sees_part_of_an_iteration);
    test_add("/iterations/threads-that-have-ended-keep-their-sums",
             test_threads_that_have_ended_keep_their_sums);
    return g_test_run();
}

/* prof_path() and PROF_SCOPE_UNDER, and the rows of a pool of threads. */
#include "core/range/subtract.h"
#include "support/inspect.h"
#include "support/program.h"
#include "support/work.h"

#include <prof.h>
#include <pthread.h>

/* An instrument that the scenarios advance by hand, so that its selves are known exactly. */
static _Thread_local uint64_t work_done;

static uint64_t read_work(void *unused G_GNUC_UNUSED)
{
    return work_done;
}

static void *do_task(void *path)
{
    prof_thread_name("worker");
    PROF_SCOPE_UNDER(*(ProfPath *)path, "task");
    PROF_SCOPE("step");
    prof_record("wait", 7);
    return NULL;
}

static void *hand_out(void *path)
{
    prof_thread_name("giver");
    PROF_SCOPE("frame");
    PROF_FUNCTION();
    *(ProfPath *)path = prof_path();
    return NULL;
}

SCENARIO(outlives)
{
    ProfPath path;
    run_thread(hand_out, &path);
    prof_reset();
    run_thread(do_task, &path);
    run_thread(do_task, &path);
    ProfStats stats;
    g_assert_cmpint(prof_query("frame/hand_out/task/step", NULL, &stats, sizeof stats), ==, 0);
    g_assert_cmpuint(stats.count, ==, 2);
    pid_t child = fork();
    if (child == 0) {
        do_task(&path);
        exit(0);
    }
    await_child(child);
}

static void test_a_path_outlives_its_thread_a_reset_and_a_fork(void)
{
    g_autoptr(Program) program = program_start("outlives", "PROF_KEEP=1");
    program_finish_quietly(program);
    g_autoptr(ProfSnapshot) snapshot = read_all_runs();
    assert_merged_outline(snapshot, "worker(frame(hand_out(task:3(step:3(wait:3)))))");
    assert_losses(snapshot, "");
}

SCENARIO(invalid)
{
    prof_thread_name("main");
    PROF_SCOPE("outer");
    ProfPath path = prof_path();
    const ProfPath wrong[] = {1, path + 8, path ^ UINT64_C(1) << 40, UINT64_MAX, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        PROF_SCOPE_UNDER(wrong[i], "task");
    }
}

static void test_an_invalid_path_is_the_root_and_a_loss(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("invalid", NULL);
    assert_outline(snapshot->tracks, "main(outer:1 task:5)");
    assert_losses(snapshot, "4 invalid path: task");
}

static void steal(ProfPath path, int depth)
{
    PROF_SCOPE_UNDER(path, "task");
    work_done += 100;
    g_usleep(2000);
    if (depth > 0) {
        PROF_SCOPE("wait");
        work_done += 1;
        steal(path, depth - 1);
    }
}

static ProfPath submit(void)
{
    PROF_SCOPE("submit");
    work_done += 10;
    return prof_path();
}

SCENARIO(stealing)
{
    prof_thread_name("main");
    prof_instrument_add("work", NULL, read_work, NULL);
    ProfPath path = submit();
    for (int round = 0; round < 2; round++) {
        PROF_BEGIN("help");
        work_done += 5;
        steal(path, 2);
        PROF_END("help");
        checkpoint();
    }
}

static uint64_t self_of_work(const ProfTree *tree, const char *path)
{
    const ProfNode *node = node_at(tree, path);
    ProfU128 self;
    g_assert_true(prof_node_self_of(node, prof_node_find_metric(node, "work"), &self));
    return (uint64_t)self;
}

static void assert_selves_add_up(const ProfTree *tree, ProfU128 time)
{
    ProfU128 selves = 0;
    for (const ProfNode *node = tree->top; node; node = prof_node_next(node))
        selves += node->self;
    g_assert_cmpuint((uint64_t)selves, ==, (uint64_t)time);
    g_assert_cmpuint((uint64_t)node_at(tree, "main")->time, ==, (uint64_t)time);
}

static void assert_stealing(const ProfSnapshot *snapshot)
{
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    assert_outline(tree, "main(submit:1(task:6(wait:4)) help:2)");
    const ProfNode *submitted = node_at(tree, "main/submit");
    g_assert_cmpuint((uint64_t)submitted->self, ==, (uint64_t)submitted->figures->total);
    assert_selves_add_up(tree, submitted->time + node_at(tree, "main/help")->time);
    /* Only the outermost of three nested tasks counts in the row's share. */
    const ProfNode *task = node_at(tree, "main/submit/task");
    g_assert_true(task->time == task->self + node_at(tree, "main/submit/task/wait")->self);
    g_assert_true(task->time <= node_at(tree, "main/help")->time);
    g_assert_cmpuint(self_of_work(tree, "main/submit"), ==, 10);
    g_assert_cmpuint(self_of_work(tree, "main/submit/task"), ==, 600);
    g_assert_cmpuint(self_of_work(tree, "main/submit/task/wait"), ==, 4);
    g_assert_cmpuint(self_of_work(tree, "main/help"), ==, 10);
}

static void test_stolen_tasks_nest_and_selves_add_up_in_every_format(void)
{
    g_autoptr(Program) program = program_start("stealing", "PROF_KEEP=1");
    program_await_checkpoint(program);
    g_autoptr(ProfSnapshot) first = program_read(program);
    ProfCheckpoint *mark = prof_checkpoint_new(first, 0);
    program_continue(program);
    program_await_checkpoint(program);
    program_continue(program);
    program_finish_quietly(program);
    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    assert_stealing(snapshot);

    g_autoptr(ProfSnapshot) range = prof_subtract_snapshot(snapshot, mark);
    prof_checkpoint_unref(mark);
    assert_outline(range->tracks, "main(submit(task:3(wait:2)) help:1)");
    assert_selves_add_up(range->tracks, node_at(range->tracks, "main/help")->time);

    g_autofree char *segment = program_dup_segment_path(program);
    static const char *const files[] = {"out.csv", "out.prof"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(Program) cli = program_start_built(
            (const char *[]){g_getenv("TEST_CLI"), "report", segment, "-o", files[i], NULL}, NULL);
        g_free(program_finish(cli));
        g_autoptr(ProfSnapshot) saved = prof_load_one(files[i], &(ProfLoadOptions){0}, NULL);
        assert_stealing(saved);
    }
}

SCENARIO(open_task)
{
    prof_thread_name("first");
    ProfPath path = submit();
    PROF_SCOPE("help");
    PROF_SCOPE_UNDER(path, "task");
    prof_thread_name("main");
    g_usleep(20000);
    checkpoint();
}

static void test_an_open_task_moves_with_its_thread_and_counts_once(void)
{
    g_autoptr(Program) program = program_start("open_task", NULL);
    program_await_checkpoint(program);
    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    const ProfTree *tree = snapshot->tracks;
    assert_outline(tree, "first(submit:1) main(help:0+ submit(task:0+))");
    const ProfNode *help = node_at(tree, "main/help");
    g_assert_true(help->self + node_at(tree, "main/submit/task")->self == help->time);
    g_assert_true(node_at(tree, "main")->time == help->time);
    program_continue(program);
    program_finish_quietly(program);
}

static pthread_barrier_t barrier;

static void *work_unnamed(void *count)
{
    for (int i = 0; i < GPOINTER_TO_INT(count); i++)
        prof_record("task", 1000);
    pthread_barrier_wait(&barrier);
    return NULL;
}

SCENARIO(pool)
{
    pthread_setname_np(pthread_self(), "app");
    PROF_SCOPE("run");
    pthread_t threads[4];
    pthread_barrier_init(&barrier, NULL, G_N_ELEMENTS(threads));
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_create(&threads[i], NULL, work_unnamed, GINT_TO_POINTER(i == 2 ? 50 : 10));
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_join(threads[i], NULL);
}

static void assert_pool(const ProfSnapshot *snapshot)
{
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    assert_outline(tree, "app(run:1) app (other threads)(task:80)");
    g_assert_cmpfloat(prof_statistic(node_at(tree, "app/run"), PROF_STAT_SHARE), ==, 1);
    g_autoptr(ProfTree) by_name = prof_merge_by_name(tree, NULL);
    const ProfNode *rows[] = {node_at(tree, "app (other threads)/task"),
                              node_at(by_name, "all threads/task")};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_assert_cmpfloat(prof_statistic(rows[i], PROF_STAT_THREADS), ==, 4);
        g_assert_cmpfloat(prof_statistic(rows[i], PROF_STAT_IMBALANCE), ==, 1.5);
    }
}

static void test_a_pool_shows_its_straggler_apart_from_the_first_thread(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("pool", "PROF_CSV=pool.csv");
    assert_pool(snapshot);
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    const char *slowest =
        prof_node_details(node_at(tree, "app (other threads)/task"))->threads.slowest;
    g_autofree char *path = g_strconcat(slowest, "/task", NULL);
    g_assert_cmpuint(node_at(snapshot->tracks, path)->figures->count, ==, 50);

    for (gboolean merges_runs = FALSE; merges_runs <= TRUE; merges_runs++) {
        g_autoptr(ProfSnapshot) saved =
            prof_load_one("pool.csv", &(ProfLoadOptions){.merges_runs = merges_runs}, NULL);
        assert_pool(saved);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/paths/outlive-threads-resets-and-forks",
             test_a_path_outlives_its_thread_a_reset_and_a_fork);
    test_add("/paths/invalid", test_an_invalid_path_is_the_root_and_a_loss);
    test_add("/paths/stolen-tasks", test_stolen_tasks_nest_and_selves_add_up_in_every_format);
    test_add("/paths/open-task", test_an_open_task_moves_with_its_thread_and_counts_once);
    test_add("/paths/pool", test_a_pool_shows_its_straggler_apart_from_the_first_thread);
    return g_test_run();
}

#include "support/inspect.h"
#include "support/program.h"
#include "support/work.h"

#include <prof.h>
#include <sys/wait.h>
#include <unistd.h>

SCENARIO(all_kinds)
{
    PROF_BEGIN("before");
    ProfSpan kept = prof_span_begin("kept");
    prof_pause();
    prof_pause();
    prof_items(3);
    {
        PROF_SCOPE("scope");
        prof_items(100);
        prof_note("unseen");
        prof_record("span", 1);
        prof_counter("counter", 1);
        prof_iteration();
    }
    ProfSpan skipped = prof_span_begin("skipped");
    prof_span_end(kept);
    PROF_END("before");
    checkpoint();
    prof_resume();
    prof_span_end(skipped);
    PROF_SCOPE("after");
}

static void test_what_began_before_is_whole_and_the_rest_is_silent(void)
{
    g_autoptr(Program) program = program_start("all_kinds", "PROF_CSV=out.csv");
    program_await_checkpoint(program);
    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    g_assert_true(snapshot->runs->is_paused);
    assert_outline(snapshot->tracks, "main(before:1(kept:1))");
    program_continue(program);
    program_finish_quietly(program);
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    g_assert_cmpuint(rows->len, ==, 3);
    assert_cells(rows, "before", "items=3");
    assert_cells(rows, "after", "count=1");
}

static void leaf(void)
{
    PROF_FUNCTION();
}

SCENARIO(ends_after_resuming)
{
    for (int i = 0; i < 200; i++) {
        PROF_BEGIN("same");
        prof_pause();
        PROF_SCOPE("same");
        PROF_BEGIN("named");
        prof_begin("any");
        prof_resume();
        leaf();
        prof_end(NULL);
        leaf();
        PROF_END("named");
        PROF_END("same");
        leaf();
        PROF_END("same");
    }
}

static void test_the_end_of_a_skipped_zone_closes_no_other(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("ends_after_resuming", NULL);
    assert_outline(snapshot->tracks, "main(same:200(leaf:600))");
    assert_losses(snapshot, "");
}

SCENARIO(misuse)
{
    prof_pause();
    PROF_BEGIN("skipped");
    prof_resume();
    PROF_BEGIN("forgotten");
    PROF_END("skipped");
    PROF_END("skipped");
}

static void test_misuse_is_still_counted(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("misuse", NULL);
    assert_outline(snapshot->tracks, "main(forgotten:1)");
    assert_losses(snapshot, "1 zone left open: forgotten; 1 end without begin: skipped");
}

static void recurse(int depth)
{
    PROF_BEGIN("deep");
    if (depth > 0)
        recurse(depth - 1);
    else
        prof_resume();
    PROF_END("deep");
}

SCENARIO(deep_and_moving)
{
    PROF_BEGIN("deep");
    prof_pause();
    recurse(2000);

    prof_thread_name("first");
    prof_pause();
    PROF_BEGIN("deep");
    prof_resume();
    prof_thread_name("second");
    int status = -1;
    pid_t child = fork();
    PROF_END("deep");
    leaf();
    PROF_END("deep");
    if (child == 0) {
        ProfStats stats;
        _exit(-prof_query("deep/leaf", NULL, &stats, sizeof stats));
    }
    waitpid(child, &status, 0);
    g_assert_cmpint(status, ==, 0);
    g_assert_cmpint(prof_save_csv("out.csv"), ==, 0);
}

static void test_skipped_zones_survive_depth_a_rename_and_a_fork(void)
{
    g_autoptr(Program) program = program_start("deep_and_moving", NULL);
    program_finish_quietly(program);
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    g_assert_cmpuint(rows->len, ==, 2);
    assert_cells(rows, "leaf", "count=1 path=deep/leaf track=second");
}

static void recurse_and_move(int depth, pid_t *child)
{
    PROF_BEGIN("deep");
    if (depth > 0) {
        recurse_and_move(depth - 1, child);
    } else {
        prof_resume();
        prof_thread_name("second");
        *child = fork();
    }
    PROF_END("deep");
}

SCENARIO(moves_while_too_deep)
{
    prof_thread_name("first");
    PROF_BEGIN("deep");
    prof_pause();
    pid_t child;
    recurse_and_move(PROF_MAX_DEPTH + 9, &child);
    leaf();
    PROF_END("deep");
    if (child != 0)
        await_child(child);
}

static void test_zones_past_the_depth_limit_survive_them_too(void)
{
    prof_snapshot_free(record("moves_while_too_deep", NULL));
    g_autoptr(ProfSnapshot) all = read_all_runs();
    assert_outline(all->tracks, "second(deep:1(leaf:1)) second(deep:1(leaf:1))");
    g_assert_cmpuint(count_losses(all, PROF_LOSS_STRAY_END), ==, 0);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/pause/what-began-before-is-whole-and-the-rest-is-silent",
             test_what_began_before_is_whole_and_the_rest_is_silent);
    test_add("/pause/the-end-of-a-skipped-zone-closes-no-other",
             test_the_end_of_a_skipped_zone_closes_no_other);
    test_add("/pause/misuse-is-still-counted", test_misuse_is_still_counted);
    test_add("/pause/skipped-zones-survive-depth-a-rename-and-a-fork",
             test_skipped_zones_survive_depth_a_rename_and_a_fork);
    test_add("/pause/zones-past-the-depth-limit-survive-them-too",
             test_zones_past_the_depth_limit_survive_them_too);
    return g_test_run();
}

#include "snapshot/read/read-run.h"
#include "support/inspect.h"
#include "support/program.h"
#include "support/work.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <prof.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static void assert_recording(const char *scenario, const char *outline, const char *losses)
{
    /* The second clock keeps every call off the hot path. */
    static const char *const clocks[] = {NULL, "PROF_CLOCK=monotonic"};
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++) {
        g_autoptr(ProfSnapshot) snapshot = record(scenario, clocks[i]);
        assert_outline(snapshot->tracks, outline);
        assert_losses(snapshot, losses);
    }
}

static void leaf(void)
{
    PROF_FUNCTION();
}

SCENARIO(nesting)
{
    for (int i = 0; i < 1000; i++) {
        PROF_SCOPE("frame");
        leaf();
        if (i % 4 == 0) {
            PROF_BEGIN("solve");
            leaf();
            PROF_END("solve");
        }
        char name[] = "leaf";
        prof_begin(name);
        name[0] = 'X';
        prof_end(i % 2 ? NULL : "leaf");
    }
}

static void test_paths_are_counted_and_names_compare_by_text(void)
{
    assert_recording("nesting", "main(frame:1000(leaf:2000 solve:250(leaf:250)))", "");
}

static int leave_early(int how)
{
    for (int i = 0; i < 3; i++) {
        PROF_SCOPE("loop");
        if (how == 0)
            return 1;
        if (how == 1)
            break;
        goto out;
    }
out:
    leaf();
    return 0;
}

#define TWO_ON_A_LINE    \
    PROF_SCOPE("first"); \
    PROF_SCOPE("second")

SCENARIO(scopes)
{
    for (int how = 0; how < 3; how++)
        leave_early(how);
    TWO_ON_A_LINE;
}

static void test_scopes_close_however_they_are_left(void)
{
    assert_recording("scopes", "main(loop:3 leaf:2 first:1(second:1))", "");
}

SCENARIO(early_end)
{
    PROF_SCOPE("outer");
    {
        PROF_SCOPE("step");
        PROF_END("step");
        PROF_BEGIN("step");
    }
    leaf();
    PROF_END("step");
}

static void test_a_scope_ends_only_its_own_call(void)
{
    assert_recording("early_end", "main(outer:1(step:2(leaf:1)))", "");
}

SCENARIO(misuse)
{
    for (int i = 0; i < 3; i++) {
        PROF_BEGIN("outer");
        PROF_BEGIN("forgotten");
        PROF_END("typo");
        PROF_END("outer");
    }
    prof_end(NULL);
}

static void test_misuse_is_counted_with_its_name(void)
{
    assert_recording("misuse", "main(outer:3(forgotten:3))",
                     "3 end without begin: typo; 3 zone left open: forgotten; 1 end without begin");
}

SCENARIO(odd_names)
{
    g_autofree char *too_long = g_strnfill(1025, 'x');
    const char *const names[] = {NULL, "", "caf\xE9", too_long, too_long};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        prof_begin(names[i]);
        prof_end(names[i]);
    }
}

static void test_odd_names_are_kept_or_counted(void)
{
    g_autofree char *excerpt = g_strnfill(60, 'x');
    g_autofree char *losses = g_strdup_printf("2 name too long: %s…", excerpt);
    assert_recording("odd_names", "main((unnamed):2 caf\\xE9:1 (other):2)", losses);
}

static void recurse(int depth)
{
    PROF_SCOPE("down");
    if (depth % 2) {
        prof_begin("aside");
        prof_end("aside");
    }
    if (depth > 1)
        recurse(depth - 1);
}

static void *recurse_far(void *unused)
{
    recurse(100000);
    leaf();
    return unused;
}

SCENARIO(deep)
{
    run_thread_with_stack(recurse_far, NULL, 64 << 20);
}

static void test_zones_past_the_depth_limit_are_losses(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("deep", NULL);
    g_assert_cmpuint(count_calls(snapshot->tracks, "down"), ==, 512);
    g_assert_cmpuint(count_calls(snapshot->tracks, "aside"), ==, 255);
    g_assert_cmpuint(node_at(snapshot->tracks, "main/leaf")->figures->count, ==, 1);
    assert_losses(snapshot, "149233 nested too deep");
}

SCENARIO(hung)
{
    PROF_SCOPE("all");
    PROF_BEGIN("step");
    g_usleep(2000);
    PROF_END("step");
    prof_record("elsewhere", 1000000000000);
    PROF_BEGIN("step");
    checkpoint();
}

static void test_a_reader_that_saw_a_hang_keeps_it_after_a_kill(void)
{
    g_autoptr(Program) program = program_start("hung", NULL);
    program_await_checkpoint(program);
    g_autofree char *path = program_dup_segment_path(program);
    g_auto(ProfSegmentView) view;
    g_assert_true(prof_segment_open(&view, path, NULL));
    ProfRun alive, dead;
    prof_run_read(&alive, &view);
    program_kill(program);
    prof_run_read(&dead, &view);
    g_assert_cmpint(dead.state, ==, PROF_RUN_DIED);
    g_assert_cmpuint(dead.elapsed, ==, alive.elapsed);
}

static void test_open_zones_count_towards_time_and_self(void)
{
    g_autoptr(Program) program = program_start("hung", NULL);
    program_await_checkpoint(program);
    g_autoptr(ProfSnapshot) first = program_read(program);
    g_usleep(1000);
    g_autoptr(ProfSnapshot) second = program_read(program);
    assert_outline(second->tracks, "main(all:0+(step:1+ elsewhere:1))");

    const ProfNode *all = node_at(second->tracks, "main/all"), *step = all->first_child;
    g_assert_true(step->figures->open > node_at(first->tracks, "main/all/step")->figures->open);
    g_assert_true(step->time == step->figures->total + step->figures->open);
    g_assert_true(all->self == all->time - step->time);
    assert_contains(prof_node_fields(all).location, "test-zones.c:");
}

SCENARIO(bracketed)
{
    /* However the scheduler behaves, the zone lies between the inner and the outer readings. */
    gint64 outer = g_get_monotonic_time();
    PROF_BEGIN("nap");
    gint64 inner = g_get_monotonic_time();
    g_usleep(200000);
    inner = g_get_monotonic_time() - inner;
    PROF_END("nap");
    outer = g_get_monotonic_time() - outer;
    prof_record("inner", (uint64_t)inner * 1000);
    prof_record("outer", (uint64_t)outer * 1000);
}

static void test_durations_agree_with_the_monotonic_clock(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("bracketed", NULL);
    double nap = (double)node_at(snapshot->tracks, "main/nap")->time;
    g_assert_cmpfloat(nap, >=, 0.999 * (double)node_at(snapshot->tracks, "main/inner")->time);
    g_assert_cmpfloat(nap, <=, 1.001 * (double)node_at(snapshot->tracks, "main/outer")->time);
}

SCENARIO(keeps_errno)
{
    errno = EDOM;
    leaf();
    prof_thread_name("named");
    prof_record("span", 1);
    PROF_END("nothing");
    int result = prof_save_csv("no/such/folder.csv");
    g_assert_cmpint(errno, ==, EDOM);
    g_assert_cmpint(result, ==, -ENOENT);
}

static void test_calls_keep_errno(void)
{
    assert_recording("keeps_errno", "named(leaf:1 span:1)", "1 end without begin: nothing");
}

SCENARIO(sandboxed)
{
    leaf();

    /* Where the kernel offers no clock in user space, reading it is a system call. */
    struct sock_filter only_exit[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clock_gettime, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    g_assert_no_errno(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    g_assert_no_errno(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                            &(struct sock_fprog){G_N_ELEMENTS(only_exit), only_exit}));
    for (int i = 0; i < 1000000; i++) {
        PROF_SCOPE("outer");
        leaf();
        prof_begin("run-time");
        prof_end("run-time");
        prof_record("span", (uint64_t)i);
    }
    syscall(SYS_exit_group, 0);
}

static void test_recording_makes_no_system_call(void)
{
    if (skip_if_emulated("qemu-user refuses seccomp filters"))
        return;
    /* The smallest segment is whole from the start, so it never has to grow. */
    g_autoptr(ProfSnapshot) snapshot = record("sandboxed", "PROF_MEMORY=64K");
    assert_outline(snapshot->tracks,
                   "main(leaf:1 outer:1000000(leaf:1000000 run-time:1000000 span:1000000))");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/zones/paths-are-counted-and-names-compare-by-text",
             test_paths_are_counted_and_names_compare_by_text);
    test_add("/zones/scopes-close-however-they-are-left", test_scopes_close_however_they_are_left);
    test_add("/zones/a-scope-ends-only-its-own-call", test_a_scope_ends_only_its_own_call);
    test_add("/zones/misuse-is-counted-with-its-name", test_misuse_is_counted_with_its_name);
    test_add("/zones/odd-names-are-kept-or-counted", test_odd_names_are_kept_or_counted);
    test_add("/zones/zones-past-the-depth-limit-are-losses",
             test_zones_past_the_depth_limit_are_losses);
    test_add("/zones/a-reader-that-saw-a-hang-keeps-it-after-a-kill",
             test_a_reader_that_saw_a_hang_keeps_it_after_a_kill);
    test_add("/zones/open-zones-count-towards-time-and-self",
             test_open_zones_count_towards_time_and_self);
    test_add("/zones/durations-agree-with-the-monotonic-clock",
             test_durations_agree_with_the_monotonic_clock);
    test_add("/zones/calls-keep-errno", test_calls_keep_errno);
    test_add("/zones/recording-makes-no-system-call", test_recording_makes_no_system_call);
    return g_test_run();
}

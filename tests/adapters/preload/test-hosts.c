/* Programs that do not link this libprof, under both preloaded libraries. */
#include "preloaded.h"

#define PARTS "\"$G_TEST_BUILDDIR\"/adapters/preload/"
#define WITH_BOTH "run --with locks,allocations "
#define RUN WITH_BOTH "-o out.csv -- "

static void test_records_a_plain_program(void)
{
    g_auto(Result) run = cli(RUN PARTS "plain-host");
    g_assert_cmpstr(run.out, ==, "done\n");
    g_assert_null(strstr(run.errors, "libprof: "));
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    g_assert_cmpuint(sum_of(rows, "(outside zones)/(held by)/holder/(outside zones)",
                            "contention_time", "count"),
                     ==, 1);
    g_assert_cmpuint(sum_of(rows, "(outside zones)", "allocated_outside", "count"), >=, 25000);
    g_auto(Result) report = cli("report out.csv");
    assert_matches(report.out, "waiter, outside zones; held by .*holder, outside zones$");
}

static void test_marks_allocations_of_a_thread_that_joins_late(void)
{
    g_auto(Result) run = cli("run --with allocations -o out.csv -- " PARTS "plain-host");
    g_assert_cmpint(run.status, ==, 0);
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    assert_series(rows, "heap", "(outside zones)", "allocated_outside", "unit=B p50=77 exact=0");
    uint64_t count = sum_of(rows, "(outside zones)", "allocated_outside", "count");
    g_assert_cmpuint(count, >, 15000);
    g_assert_cmpuint(count, <, 16000);
}

/* With no launcher, which could tell from the process's status. */
static void assert_state_after(const char *how, ProfRunState expected)
{
    link_preloads();
    g_autoptr(Program) program =
        program_start_command((const char *[]){"parts/plain-host", how, NULL}, PRELOADS);
    g_autofree char *said = g_data_input_stream_read_line(program->output, NULL, NULL, NULL);
    g_assert_cmpstr(said, ==, strstr(how, "exec") && expected == PROF_RUN_EXITED ? how : NULL);
    g_assert_true(g_subprocess_wait(program->process, NULL, NULL));
    g_autoptr(ProfSnapshot) snapshot = read_all_runs();
    const ProfRun *run = snapshot->runs;
    while (run && !g_str_has_suffix(run->command, how))
        run = run->next;
    g_assert_true(run && run->state == expected);
}

static void test_exec_is_no_death(void)
{
    static const char *const ways[] = {"execv",   "execve", "execvp", "execvpe", "execveat",
                                       "fexecve", "execl",  "execlp", "execle",  "_exit"};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++)
        assert_state_after(ways[i], PROF_RUN_EXITED);
    assert_state_after("failed-exec", PROF_RUN_DIED);
}

static void test_a_shell_has_no_run(void)
{
    if (skip_if_sanitized("the shell cannot load a sanitized libprof"))
        return;
    g_auto(Result) run = cli(WITH_BOTH "-- sh -c 'env true; exec env '" PARTS "plain-host");
    g_assert_cmpint(run.status, ==, 0);
    g_autofree char *all = g_strconcat(run.out, run.errors, NULL);
    assert_matches(all, "^plain-host \\(pid \\d+\\): exited");
    g_assert_null(strstr(all, "sh (pid"));
    g_assert_null(strstr(all, "died"));
}

static void test_an_older_libprof_keeps_running(void)
{
    g_auto(Result) run =
        cli_with("ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 LD_LIBRARY_PATH=" PARTS
                 " LD_PRELOAD=libolder-libprof.so",
                 RUN PARTS "plain-host");
    g_assert_cmpstr(run.out, ==, "done\n");
    assert_contains(
        run.errors,
        "--with locks records nothing in plain-host: it is linked with another release");
    assert_contains(run.errors, "--with allocations records nothing");
}

static void test_an_own_allocator_keeps_running(void)
{
    if (skip_if_sanitized("the sanitizer has the allocator"))
        return;
    g_auto(Result) run = cli(RUN PARTS "host-with-allocator");
    g_assert_cmpstr(run.out, ==, "done\n");
    assert_contains(run.errors, "host-with-allocator: it has a malloc() of its own");
    g_autoptr(GPtrArray) rows = csv_read("out.csv");
    g_assert_cmpuint(sum_of(rows, NULL, "contention_time", "count"), ==, 1);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/hosts/records-a-plain-program", test_records_a_plain_program);
    test_add("/hosts/marks-allocations-of-a-thread-that-joins-late",
             test_marks_allocations_of_a_thread_that_joins_late);
    test_add("/hosts/exec-is-no-death", test_exec_is_no_death);
    test_add("/hosts/a-shell-has-no-run", test_a_shell_has_no_run);
    test_add("/hosts/an-older-libprof-keeps-running", test_an_older_libprof_keeps_running);
    test_add("/hosts/an-own-allocator-keeps-running", test_an_own_allocator_keeps_running);
    return g_test_run();
}

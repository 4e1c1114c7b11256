#include "support/inspect.h"
#include "support/program.h"
#include "support/work.h"

#include <fcntl.h>
#include <prof.h>
#include <pthread.h>
#include <setjmp.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define OWN_STATUS 42

static bool records_at_the_edges;

static void in_exit_handler(void)
{
    PROF_FUNCTION();
}

__attribute__((constructor(101))) static void before_main(void)
{
    records_at_the_edges = getenv("AT_THE_EDGES") != NULL;
    if (records_at_the_edges) {
        prof_thread_name("main");
        PROF_FUNCTION();
        atexit(in_exit_handler);
    }
}

__attribute__((destructor(101))) static void in_destructor(void)
{
    if (records_at_the_edges) {
        PROF_FUNCTION();
    }
}

SCENARIO(idle)
{
}

static void test_zones_count_before_and_after_main(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("idle", "AT_THE_EDGES=1 PROF_CSV=exit.csv");
    assert_outline(snapshot->tracks, "main(before_main:1 in_exit_handler:1 in_destructor:1)");
    g_autoptr(GPtrArray) rows = csv_read("exit.csv");
    assert_cells(rows, "in_destructor", "count=1 state=exited");
}

static pthread_barrier_t all_busy;

static void *stay_busy(void *unused)
{
    PROF_SCOPE("loop");
    pthread_barrier_wait(&all_busy);
    for (;;) {
        record_names(300);
        prof_counter("level", 1);
        prof_iteration();
    }
    return unused;
}

SCENARIO(exits_under_threads)
{
    pthread_t threads[3];
    pthread_barrier_init(&all_busy, NULL, G_N_ELEMENTS(threads) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_create(&threads[i], NULL, stay_busy, NULL);
    pthread_barrier_wait(&all_busy);
    exit(OWN_STATUS);
}

static void test_exit_keeps_its_status_while_threads_record(void)
{
    for (int round = 0; round < test_rounds(20, 4); round++) {
        g_autoptr(Program) program = program_start("exits_under_threads", "PROF_CSV=exit.csv");
        g_subprocess_wait(program->process, NULL, NULL);
        g_assert_true(g_subprocess_get_if_exited(program->process));
        g_assert_cmpint(g_subprocess_get_exit_status(program->process), ==, OWN_STATUS);
        g_autoptr(GPtrArray) rows = csv_read("exit.csv");
        assert_cells(rows, "loop", "count=0 state=exited");
        g_assert_no_errno(unlink("exit.csv"));
    }
    g_autoptr(ProfSnapshot) left_behind = read_all_runs();
    g_assert_null(left_behind->runs);
}

#define DESCRIPTORS 12

SCENARIO(daemon_reuses_descriptors)
{
    PROF_SCOPE("before");
    g_autofree char *segment = dup_own_segment_path();
    g_assert_no_errno(syscall(SYS_close_range, 0, ~0U, 0));
    for (int fd = 0; fd < DESCRIPTORS; fd++)
        if (open("data", O_RDWR | O_CREAT | O_APPEND, 0600) != fd)
            _exit(EXIT_FAILURE);
    record_names(1000);

    /* This is worth a warning, which must not land in the daemon's data. */
    unlink(segment);
    record_names(3000);
    for (int fd = 0; fd < DESCRIPTORS; fd++)
        if (write(fd, "x", 1) != 1)
            _exit(EXIT_FAILURE);
    if (dup(0) != DESCRIPTORS)
        _exit(EXIT_FAILURE);
}

static void test_a_daemon_keeps_its_descriptors_to_itself(void)
{
    g_autoptr(Program) program =
        program_start("daemon_reuses_descriptors", "PROF_CSV=exit.csv PROF_PRINT=1");
    program_finish_quietly(program);
    g_autofree char *data = NULL;
    g_assert_true(g_file_get_contents("data", &data, NULL, NULL));
    g_assert_cmpstr(data, ==, "xxxxxxxxxxxx");
    g_autoptr(GPtrArray) rows = csv_read("exit.csv");
    g_assert_cmpuint(csv_sum_of_counts(rows, "zone"), ==, 1 + 1000 + 3000);
}

static ProfSnapshot *record_host(const char *order, const char *plug_ins)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *folder = g_test_build_filename(G_TEST_BUILT, "guest", "plug-ins", NULL);
    g_autofree char *host = g_build_filename(folder, "host", NULL);
    g_strv_builder_add_many(builder, host, order, NULL);
    g_auto(GStrv) names = g_strsplit(plug_ins, " ", -1);
    for (GStrv name = names; *name; name++) {
        g_autofree char *path = g_strdup_printf("%s/%s.so", folder, *name);
        g_strv_builder_add(builder, path);
    }
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(Program) program = program_start_built((const char *const *)arguments, "PROF_KEEP=1");
    program_finish_quietly(program);
    ProfSnapshot *snapshot = read_all_runs();
    g_assert_null(snapshot->runs->next);
    assert_losses(snapshot, "");
    return snapshot;
}

static void test_a_plug_in_can_take_anothers_place(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_host("in-turn", "one two one");
    assert_outline(snapshot->tracks,
                   "host(load one:2 one:2 unload one:2 load two:1 two:1 unload two:1)");
    g_assert_cmpstr(prof_node_fields(node_at(snapshot->tracks, "host/two")).description, ==,
                    "from two");
    assert_contains(prof_node_fields(node_at(snapshot->tracks, "host/two")).location, "plug-in.c:");
}

static void test_libraries_share_one_tree_whichever_are_disabled(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_host("nested", "off one off two");
    assert_outline(snapshot->tracks,
                   "host(load one:1 one:1(load two:1 two:1 unload two:1) unload one:1)");
}

static bool times_its_calls;

/* libprof finds this one in place of the C library's. */
int mkdir(const char *path, mode_t mode)
{
    if (times_its_calls) {
        PROF_FUNCTION();
    }
    return mkdirat(AT_FDCWD, path, mode);
}

SCENARIO(wraps_the_c_library)
{
    times_its_calls = true;
    prof_describe("mkdir", "Starts the run from outside any zone");
    mkdir("own", 0700);
}

static void test_zones_in_what_libprof_calls_start_no_second_run(void)
{
    prof_snapshot_free(record("wraps_the_c_library", NULL));
    g_autoptr(ProfSnapshot) all = read_all_runs();
    assert_outline(all->tracks, "main(mkdir:1)");
    g_assert_null(all->runs->next);
}

static jmp_buf way_out;

static void jump_from(int depth)
{
    PROF_SCOPE("inner");
    if (depth == 1)
        longjmp(way_out, 1);
    if (depth > 1)
        jump_from(depth - 1);
}

static void try_once(int depth)
{
    PROF_SCOPE("try");
    if (!setjmp(way_out))
        jump_from(depth);
}

SCENARIO(jumps)
{
    for (int i = 0; i < 1000; i++)
        try_once(2);
    try_once(PROF_MAX_DEPTH + 10);
    PROF_SCOPE("after");
}

static void test_zones_that_longjmp_skips_close_with_the_one_around_them(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("jumps", NULL);
    g_assert_cmpuint(node_at(snapshot->tracks, "main/try/inner/inner")->figures->count, ==, 1001);
    g_assert_cmpuint(node_at(snapshot->tracks, "main/after")->figures->count, ==, 1);
    assert_losses(snapshot, "2511 zone left open: inner; 11 nested too deep");
}

static void *use_everything(void *unused)
{
    PROF_SCOPE("on a small stack");
    ProfStats stats;
    g_assert_cmpint(prof_query("on a small stack", NULL, &stats, sizeof stats), ==, 0);
    g_assert_cmpint(prof_save_csv("saved.csv"), ==, 0);
    g_assert_cmpint(prof_print(fopen("printed.txt", "w"), 0), ==, 0);
    return unused;
}

static void *go_deep(void *unused)
{
    prof_thread_name("deep");
    for (int i = 0; i < PROF_MAX_DEPTH; i++)
        PROF_BEGIN("down");
    prof_reset();
    prof_thread_name("moved");
    for (int i = 0; i < PROF_MAX_DEPTH; i++)
        PROF_END("down");
    return unused;
}

static void *end_the_program(void *unused G_GNUC_UNUSED)
{
    exit(EXIT_SUCCESS);
}

SCENARIO(small_stacks)
{
    run_thread_with_stack(go_deep, NULL, 16 << 10);
    run_thread_with_stack(use_everything, NULL, 128 << 10);
    run_thread_with_stack(end_the_program, NULL, 16 << 10);
}

static void test_small_stacks_are_enough(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("small_stacks", "PROF_CSV=exit.csv");
    assert_losses(snapshot, "");
    g_autoptr(GPtrArray) rows = csv_read("exit.csv");
    g_assert_cmpuint(csv_sum_of_counts(rows, "zone"), ==, 1 + PROF_MAX_DEPTH);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/life-cycle/zones-count-before-and-after-main",
             test_zones_count_before_and_after_main);
    test_add("/life-cycle/exit-keeps-its-status-while-threads-record",
             test_exit_keeps_its_status_while_threads_record);
    test_add("/life-cycle/a-daemon-keeps-its-descriptors-to-itself",
             test_a_daemon_keeps_its_descriptors_to_itself);
    test_add("/life-cycle/a-plug-in-can-take-anothers-place",
             test_a_plug_in_can_take_anothers_place);
    test_add("/life-cycle/libraries-share-one-tree-whichever-are-disabled",
             test_libraries_share_one_tree_whichever_are_disabled);
    test_add("/life-cycle/zones-in-what-libprof-calls-start-no-second-run",
             test_zones_in_what_libprof_calls_start_no_second_run);
    test_add("/life-cycle/zones-that-longjmp-skips-close-with-the-one-around-them",
             test_zones_that_longjmp_skips_close_with_the_one_around_them);
    test_add("/life-cycle/small-stacks-are-enough", test_small_stacks_are_enough);
    return g_test_run();
}

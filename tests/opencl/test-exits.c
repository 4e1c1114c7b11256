/* The layer, on the mock driver, as its process exits or forks; and the thread that it adds. */
#include "support/inspect.h"
#include "support/mock.h"
#include "support/program.h"

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

static Mock finish_two_of_five(void)
{
    Mock mock = mock_open();
    for (int i = 0; i < 5; i++) {
        mock_launch(&mock, 1, NULL);
        if (i == 1) {
            clFinish(mock.queue);
            mock.control->fate = MOCK_NEVER_ENDS;
        }
    }
    return mock;
}

SCENARIO(exits_abruptly)
{
    finish_two_of_five();
    _exit(EXIT_SUCCESS);
}

SCENARIO(exits_with_the_driver_wedged)
{
    g_atomic_int_set(&finish_two_of_five().control->hangs, CL_TRUE);
}

static void test_what_no_exit_handler_collects_is_still_counted(void)
{
    const char *scenarios[] = {"exits_abruptly", "exits_with_the_driver_wedged"};
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        g_autoptr(ProfSnapshot) snapshot = record_with_layer(scenarios[i], NULL);
        assert_merged_outline(snapshot, "main(clFinish:1) device(step:2)");
        assert_losses(snapshot, "3 command pending at exit");
    }
}

static Mock global_mock;

static void finish_late(void)
{
    mock_launch(&global_mock, 1, NULL);
    clFinish(global_mock.queue);
}

SCENARIO(finishes_in_an_exit_handler)
{
    atexit(finish_late);
    global_mock = finish_two_of_five();
}

static void test_a_later_exit_handler_still_gets_its_commands(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("finishes_in_an_exit_handler", NULL);
    assert_merged_outline(snapshot, "main(clFinish:2) device(step:6)");
    assert_losses(snapshot, "");
}

static void *launch_for_ever(void *unused)
{
    for (;;) {
        mock_launch(&global_mock, 1, NULL);
        clFinish(global_mock.queue);
    }
    return unused;
}

static void exit_now(int number G_GNUC_UNUSED)
{
    exit(EXIT_SUCCESS);
}

SCENARIO(exits_from_a_signal_handler)
{
    global_mock = mock_open();
    global_mock.control->duration_ns = 0;
    mock_launch(&global_mock, 1, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = exit_now}, NULL);
    ualarm(15000, 0);
    launch_for_ever(NULL);
}

SCENARIO(exits_beside_a_busy_thread)
{
    global_mock = mock_open();
    global_mock.control->duration_ns = 0;
    pthread_create(&(pthread_t){0}, NULL, launch_for_ever, NULL);
    g_usleep(15000);
}

static void test_exit_in_the_middle_of_a_call_does_not_hang(void)
{
    for (int round = 0; round < 10; round++) {
        g_autoptr(ProfSnapshot) snapshot = record_with_layer(
            round % 2 ? "exits_from_a_signal_handler" : "exits_beside_a_busy_thread", NULL);
        g_assert_cmpint(snapshot->runs->state, ==, PROF_RUN_EXITED);
    }
}

/* TSan has a thread of its own, which never ends. */
#ifndef __SANITIZE_THREAD__
SCENARIO(main_ends_first)
{
    Mock mock = finish_two_of_five();
    if (!g_getenv("LEAVES_SOME"))
        clFinish(mock.queue);
    pthread_exit(NULL);
}

static void test_our_thread_keeps_no_process_alive(void)
{
    g_autoptr(ProfSnapshot) idle = record_with_layer("main_ends_first", NULL);
    assert_losses(idle, "");
    g_autoptr(ProfSnapshot) polling = record_with_layer("main_ends_first", "LEAVES_SOME=1");
    assert_losses(polling, "3 command pending at exit: step");
}

static guint count_threads(void)
{
    g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
    guint count = 0;
    while (g_dir_read_name(threads))
        count++;
    return count;
}

SCENARIO(rests_between_launches)
{
    Mock mock = mock_open();
    for (int i = 0; i < 2; i++) {
        mock_launch(&mock, 1, NULL);
        WAIT_UNTIL(g_atomic_int_get(&mock.control->live_events) == 0);
        WAIT_UNTIL(count_threads() == 1);
    }
}

static void test_polling_starts_again_after_a_rest(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("rests_between_launches", NULL);
    assert_merged_outline(snapshot, "device(step:2)");
}

#endif

static bool our_thread_blocks_signals(void)
{
    g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
    for (const char *id; (id = g_dir_read_name(threads));) {
        g_autofree char *path = g_strdup_printf("/proc/self/task/%s/status", id), *status = NULL;
        if (!g_file_get_contents(path, &status, NULL, NULL) || !strstr(status, "libprof-opencl"))
            continue;
        uint64_t blocked =
            g_ascii_strtoull(strstr(status, "SigBlk:") + strlen("SigBlk:"), NULL, 16);
        for (int number = 1; number <= SIGRTMAX; number++)
            if (number != SIGKILL && number != SIGSTOP && (number <= SIGSYS || number >= SIGRTMIN))
                g_assert_true(blocked >> (number - 1) & 1);
        return true;
    }
    return false;
}

SCENARIO(looks_at_our_thread)
{
    Mock mock = finish_two_of_five();
    WAIT_UNTIL(our_thread_blocks_signals());
    clFinish(mock.queue);
}

static void test_our_thread_takes_no_signal(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_with_layer("looks_at_our_thread", NULL);
    assert_losses(snapshot, "");
}

SCENARIO(forks)
{
    Mock mock = finish_two_of_five();
    if (fork() == 0) {
        mock_launch(&mock, 1, NULL);
        clFinish(mock.queue);
        exit(EXIT_SUCCESS);
    }
    int status;
    g_assert_true(wait(&status) > 0 && status == 0);
    clFinish(mock.queue);
}

static void test_a_forked_child_counts_only_its_own(void)
{
    g_autoptr(ProfSnapshot) parent = record_with_layer("forks", NULL);
    assert_merged_outline(parent, "main(clFinish:2) device(step:5)");
    g_autoptr(GPtrArray) paths = prof_programs_list_segments("segments");
    g_autoptr(ProfSnapshot) both = prof_load_sources(paths, NULL, NULL);
    assert_merged_outline(both, "main(clFinish:3) device(step:6)");
    g_assert_true(both->runs->loss_count == 0 && both->runs->next->loss_count == 0);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/exits/what-no-exit-handler-collects-is-still-counted",
             test_what_no_exit_handler_collects_is_still_counted);
    test_add("/exits/a-later-exit-handler-still-gets-its-commands",
             test_a_later_exit_handler_still_gets_its_commands);
    test_add("/exits/exit-in-the-middle-of-a-call-does-not-hang",
             test_exit_in_the_middle_of_a_call_does_not_hang);
#ifndef __SANITIZE_THREAD__
    test_add("/exits/our-thread-keeps-no-process-alive", test_our_thread_keeps_no_process_alive);
    test_add("/exits/polling-starts-again-after-a-rest", test_polling_starts_again_after_a_rest);
#endif
    test_add("/exits/our-thread-takes-no-signal", test_our_thread_takes_no_signal);
    test_add("/exits/a-forked-child-counts-only-its-own", test_a_forked_child_counts_only_its_own);
    return g_test_run();
}

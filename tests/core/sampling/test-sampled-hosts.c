/* A sampled program behaves as it would have, and other readers get its samples. */
#include "core/sampling/sampled.h"
#include "core/session/session.h"
#include "core/source/remote-source.h"
#include "support/far-end.h"
#include "support/work.h"

#include <errno.h>
#include <poll.h>
#include <prof.h>
#include <pthread.h>
#include <signal.h>
#include <sys/epoll.h>

static void *wait_between_work(void *data)
{
    int events = epoll_create1(0);
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    for (int i = 0; i < 60; i++) {
        work_for(first_work, 3);
        g_assert_cmpint(epoll_wait(events, &(struct epoll_event){0}, 1, 1), ==, 0);
        g_assert_cmpint(ppoll(NULL, 0, &(struct timespec){.tv_nsec = 100000}, &none), ==, 0);
        g_assert_cmpint(sigtimedwait(&all, NULL, &(struct timespec){.tv_nsec = 100000}), ==, -1);
        g_assert_cmpint(errno, ==, EAGAIN);
    }
    return data;
}

SCENARIO(blocks_signals)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    run_thread(wait_between_work, NULL);
}

static void test_no_call_is_interrupted(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_samples("blocks_signals", "");
    g_assert_cmpuint(sampled_ns(snapshot->tracks->top, "first_work"), >, 0);
}

static volatile sig_atomic_t own_signals;

static void count_signal(int number G_GNUC_UNUSED)
{
    own_signals++;
}

SCENARIO(has_own_handler)
{
    g_assert_true(signal(SIGURG, count_signal) == SIG_DFL);
    work_for(first_work, 100);
    raise(SIGURG);
    g_assert_cmpint(own_signals, ==, 1);
    struct sigaction action;
    g_assert_no_errno(sigaction(SIGURG, NULL, &action));
    g_assert_true(action.sa_handler == count_signal);
}

static void test_the_host_gets_only_its_own_signals(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_samples("has_own_handler", "");
    g_assert_cmpuint(sampled_ns(snapshot->tracks->top, "first_work"), >, 0);
}

SCENARIO(is_particular_about_signals)
{
    sigset_t none, urgent, pending;
    sigemptyset(&none);
    sigemptyset(&urgent);
    sigaddset(&urgent, SIGURG);
    __sysv_signal(SIGURG, count_signal);
    sigprocmask(SIG_BLOCK, &urgent, NULL);
    work_for(second_work, 50);
    sigpending(&pending);
    g_assert_false(sigismember(&pending, SIGURG));
    g_assert_cmpint(ppoll(NULL, 0, &(struct timespec){.tv_nsec = 100000}, &none), ==, 0);
    sigprocmask(SIG_UNBLOCK, &urgent, NULL);
    raise(SIGURG);
    raise(SIGURG);
    g_assert_cmpint(own_signals, ==, 1);

    /* Too small for the registers of most processors. The kernel may refuse it. */
    static char small[2048];
    sigaltstack(&(stack_t){.ss_sp = small, .ss_size = sizeof small}, NULL);
    work_for(first_work, 100);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

static void test_masks_resets_and_small_stacks_are_respected(void)
{
    g_autoptr(ProfSnapshot) snapshot = record_samples("is_particular_about_signals", "");
    g_assert_cmpuint(sampled_ns(snapshot->tracks->top, "first_work"), >, 0);
}

SCENARIO(is_killed)
{
    PROF_SCOPE("last");
    work_for(first_work, 100);
    raise(SIGKILL);
}

static void test_a_wrapper_and_a_kill_lose_nothing(void)
{
    g_autofree char *arguments = g_strdup_printf(
        "run --with %s -o out.csv -- sh -c 'exec \"$0\" --scenario is_killed' \"$0\"",
        sample_feature());
    g_auto(Result) result = cli_as_user(arguments, FALSE);
    g_assert_cmpint(result.status, ==, 128 + SIGKILL);
    g_autoptr(ProfSnapshot) snapshot = prof_load_one("out.csv", NULL, NULL);
    const ProfNode *work = find_node(find_node(snapshot->tracks->top, PROF_KIND_ZONE, "last"),
                                     PROF_KIND_FUNCTION, "first_work");
    g_assert_cmpint(prof_node_run(work)->state, ==, PROF_RUN_DIED);
}

SCENARIO(has_no_zones)
{
    work_for(first_work, 300);
}

static void test_a_program_without_zones_has_its_rank(void)
{
    g_autofree char *arguments =
        g_strdup_printf("run --with %s -o out.csv -- env PMI_RANK=3 \"$0\" --scenario has_no_zones",
                        sample_feature());
    g_auto(Result) result = cli_as_user(arguments, FALSE);
    g_assert_cmpint(result.status, ==, 0);
    g_autoptr(ProfSnapshot) snapshot = prof_load_one("out.csv", NULL, NULL);
    const ProfNode *work = find_node(snapshot->tracks->top, PROF_KIND_FUNCTION, "first_work");
    g_assert_cmpint(prof_node_run(work)->rank, ==, 3);
}

static void test_zones_are_recorded_if_sampling_cannot_start(void)
{
    /* A copy finds no timer beside it. */
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    const char *script = "cp \"$TEST_CLI\" . && exec ./prof-cli run --with samples=timer "
                         "-o out.csv -- \"$0\" --scenario is_killed >/dev/null";
    g_autofree char *errors = NULL;
    g_assert_true(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", (char *)script, self, NULL}, NULL,
                               G_SPAWN_DEFAULT, NULL, NULL, NULL, &errors, NULL, NULL));
    assert_contains(errors, "was started without samples. --with samples needs libprof-timer.so");
    g_autoptr(ProfSnapshot) snapshot = prof_load_one("out.csv", NULL, NULL);
    g_assert_nonnull(find_node(snapshot->tracks->top, PROF_KIND_ZONE, "last"));
}

/* Until its input ends. Its stack has a secret, which is not in its file. */
static void work_until_let_go(void)
{
    char secret[64];
    g_snprintf(secret, sizeof secret, "secret of %d", getpid());
    checkpoint();
    while (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 1) == 0)
        work_for(first_work, 10);
    __asm__ volatile("" : : "r"(secret) : "memory");
}

SCENARIO(goes_on)
{
    PROF_SCOPE("goes on");
    work_until_let_go();
}

SCENARIO(goes_on_without_zones)
{
    work_until_let_go();
}

static Program *launch(const char *scenario)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    Program *program = program_start_command((const char *[]){g_getenv("TEST_CLI"), "run", "--with",
                                                              sample_feature(), "--", self,
                                                              "--scenario", scenario, NULL},
                                             NULL);
    g_autofree char *pid = g_data_input_stream_read_line(program->output, NULL, NULL, NULL);
    program->pid = (int)g_ascii_strtoll(pid, NULL, 10);
    program_await_checkpoint(program);
    program_continue(program);
    return program;
}

static void finish(Program *program)
{
    program_continue(program);
    g_free(program_finish(program));
}

static ProfSession *attach(ProfLink *link, const char *pid)
{
    g_autoptr(GPtrArray) programs = prof_link_list_programs(link);
    const ProfProgram *program = prof_lookup_find_program(programs, pid, NULL);
    return program ? prof_session_new(prof_remote_source_new(link, &program->run)) : NULL;
}

static uint64_t work_shown(ProfSession *session)
{
    const ProfViewModel *model = prof_session_get_model(session);
    return model ? sampled_ns(model->whole->snapshot->tracks->top, "first_work") : 0;
}

static void assert_no_secret_in(const char *folder, const char *secret)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *bytes = NULL;
        gsize size;
        if (g_file_get_contents(path, &bytes, &size, NULL))
            g_assert_null(memmem(bytes, size, secret, strlen(secret)));
        assert_no_secret_in(path, secret);
    }
}

static void test_a_link_carries_a_launchers_samples(void)
{
    g_autoptr(Program) program = launch("goes_on");
    g_autofree char *pid = g_strdup_printf("%d", program->pid);
    g_autoptr(ProfLink) link = far_end_connect();
    g_autoptr(ProfSession) session = NULL;
    WAIT_UNTIL((session = attach(link, pid)));
    WAIT_UNTIL(work_shown(session) > 0);
    uint64_t earlier = work_shown(session);
    WAIT_UNTIL(work_shown(session) > earlier);

    g_autofree char *arguments =
        g_strdup_printf("report %s --sample 0.2 -o out.prof -o out.csv", pid);
    g_auto(Result) result = cli_as_user(arguments, TRUE);
    g_assert_cmpint(result.status, ==, 0);
    g_autofree char *secret = g_strconcat("secret of ", pid, NULL);
    assert_no_secret_in(".", secret);
    finish(program);
    WAIT_UNTIL(prof_session_get_model(session)->whole->has_ended);
    g_assert_cmpuint(work_shown(session), >, earlier);
}

static ProfSnapshot *sample_running(const char *scenario)
{
    g_autoptr(Program) program = program_start(scenario, NULL);
    program_await_checkpoint(program);
    program_continue(program);
    g_usleep(500000);
    g_autofree char *arguments = g_strdup_printf("report %d --sample 0.5 -o out.csv", program->pid);
    g_auto(Result) refused = cli_as_user(arguments, TRUE);
    g_assert_cmpint(refused.status, ==, 2);
    assert_contains(refused.errors, "Launch it with --with samples instead");

    gint64 start = g_get_monotonic_time();
    g_auto(Result) result = cli(arguments);
    g_assert_cmpstr(result.errors, ==, "");
    ProfSnapshot *snapshot = prof_load_one("out.csv", NULL, NULL);
    g_assert_cmpuint(snapshot->runs->elapsed / 1000, <=, g_get_monotonic_time() - start);
    g_assert_cmpint(snapshot->runs->state, ==, PROF_RUN_RUNNING);
    finish(program);
    g_autoptr(GDir) left = g_dir_open("segments", 0, NULL);
    g_assert_null(g_dir_read_name(left));
    return snapshot;
}

static void test_a_running_program_is_sampled_for_a_while(void)
{
    if (skip_without_perf())
        return;
    g_autoptr(ProfSnapshot) snapshot = sample_running("goes_on");
    const ProfNode *zone = node_at(snapshot->tracks, "main/goes on");
    g_assert_cmpuint(sampled_ns(zone, "first_work"), >, 0);
    g_assert_cmpuint(sampled_ns(zone, "first_work"), ==, sampled_ns(zone->root, "first_work"));

    g_autoptr(ProfSnapshot) plain = sample_running("goes_on_without_zones");
    g_assert_cmpuint(sampled_ns(node_at(plain->tracks, "main"), "first_work"), >, 0);
}

static void test_bad_requests_are_refused(void)
{
    assert_refused("report 1 --sample 0", 2, "--sample takes a number of seconds");
    assert_refused("report 1 --sample 1s", 2, "but got “1s”");
    assert_refused("report 1 2 --sample 1", 2, "--sample takes one program");
    assert_refused("report 2147483647 --sample 1", 2, "is no running program");
    assert_refused("run --with samples=timer --without samples -- true", 2, "both on and off");
    g_auto(Result) result = cli("run -- true");
    assert_contains(result.errors, "run it again with --with samples");
    g_auto(Result) quiet = cli("run --with locks -- true");
    assert_contains(quiet.errors, "too few of the waits or allocations");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add_for_sources("/sampled-hosts/no-eintr", test_no_call_is_interrupted);
    test_add_for_sources("/sampled-hosts/own-handler", test_the_host_gets_only_its_own_signals);
    test_add_for_sources("/sampled-hosts/masks", test_masks_resets_and_small_stacks_are_respected);
    test_add_for_sources("/sampled-hosts/killed", test_a_wrapper_and_a_kill_lose_nothing);
    test_add_for_sources("/sampled-hosts/rank", test_a_program_without_zones_has_its_rank);
    test_add("/sampled-hosts/no-source", test_zones_are_recorded_if_sampling_cannot_start);
    test_add_for_sources("/sampled-hosts/link", test_a_link_carries_a_launchers_samples);
    test_add("/sampled-hosts/running", test_a_running_program_is_sampled_for_a_while);
    test_add("/sampled-hosts/bad-requests", test_bad_requests_are_refused);
    return g_test_run();
}

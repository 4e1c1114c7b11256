#include "support/inspect.h"
#include "support/program.h"
#include "support/work.h"

#include <prof.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#define ALARMS 1000
#define AUTODISARM INT_MIN /* SS_AUTODISARM, which only the kernel's headers have */

#ifdef __SANITIZE_ADDRESS__
#define SMALL_STACK (64 << 10)
#else
#define SMALL_STACK (18 << 10)
#endif

static volatile sig_atomic_t alarms;

static void leaf(void)
{
    PROF_FUNCTION();
}

/* Once, so that each handler is over before the next begins. */
static void set_alarm(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 40 + alarms % 37}}, NULL);
}

static void catch_alarms(void (*handler)(int), int flags)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

static void record_in_handler(int number G_GNUC_UNUSED)
{
    PROF_SCOPE("handler");
    if (++alarms < ALARMS)
        set_alarm();
}

static void work_under_alarms(int flags)
{
    uint64_t *calls = map_tallies();
    catch_alarms(record_in_handler, flags);
    for (set_alarm(); alarms < ALARMS; ++*calls)
        leaf();
}

SCENARIO(interrupted)
{
    work_under_alarms(0);
}

/* Just above the interrupted calls, where a handler looks most like a jump out of them. */
static void work_under_alarms_on_another_stack(int flags)
{
    leaf();
    ++*(uint64_t *)map_tallies();
    char stack[SMALL_STACK];
    g_assert_no_errno(sigaltstack(&(stack_t){stack, flags, sizeof stack}, NULL));
    work_under_alarms(SA_ONSTACK);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

SCENARIO(on_another_stack)
{
    work_under_alarms_on_another_stack(0);
}

SCENARIO(on_a_disarmed_stack)
{
    work_under_alarms_on_another_stack(AUTODISARM);
}

static void assert_handlers_are_recorded_or_counted(const char *scenario)
{
    for (int i = 0; i < 2; i++) {
        unlink("tallies");
        g_autoptr(ProfSnapshot) snapshot = record(scenario, i ? "PROF_CLOCK=monotonic" : NULL);
        g_assert_cmpuint(count_calls(snapshot->tracks, "leaf"), ==, *(uint64_t *)map_tallies());
        g_assert_cmpuint(count_calls(snapshot->tracks, "handler") +
                             count_losses(snapshot, PROF_LOSS_REENTERED),
                         ==, ALARMS);
    }
}

static void test_a_zone_in_a_handler_is_recorded_or_counted(void)
{
    assert_handlers_are_recorded_or_counted("interrupted");
    assert_handlers_are_recorded_or_counted("on_another_stack");
}

static void test_a_zone_on_a_disarmed_stack_is_recorded_or_counted(void)
{
    if (skip_if_emulated("qemu-user refuses SS_AUTODISARM"))
        return;
    assert_handlers_are_recorded_or_counted("on_a_disarmed_stack");
}

static void record_between_pauses(int number)
{
    prof_resume();
    record_in_handler(number);
    prof_pause();
}

SCENARIO(interrupted_while_paused)
{
    PROF_SCOPE("all");
    prof_pause();
    catch_alarms(record_between_pauses, 0);
    for (set_alarm(); alarms < ALARMS;)
        leaf();
}

static void test_a_handler_that_resumes_leaves_the_thread_in_its_zone(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("interrupted_while_paused", NULL);
    uint64_t dropped = count_losses(snapshot, PROF_LOSS_REENTERED);
    g_autofree char *outline = g_strdup_printf("main(all:1(handler:%d))", ALARMS - (int)dropped);
    assert_outline(snapshot->tracks, outline);
    g_assert_cmpuint(snapshot->runs->loss_count, ==, dropped > 0);
}

static sigjmp_buf way_out;

static void jump_out(int number G_GNUC_UNUSED)
{
    alarms++;
    siglongjmp(way_out, 1);
}

static void work_until_timed_out(volatile uint64_t *calls)
{
    PROF_SCOPE("attempt");
    if (sigsetjmp(way_out, 1))
        return;
    for (set_alarm();; ++*calls) {
        leaf();
        prof_record("span", 7);
    }
}

SCENARIO(times_out)
{
    PROF_SCOPE("all");
    uint64_t *calls = map_tallies();
    catch_alarms(jump_out, 0);
    while (alarms < ALARMS)
        work_until_timed_out(calls);
    PROF_SCOPE("after");
}

static void test_recording_goes_on_after_a_handler_jumps_out_of_libprof(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("times_out", NULL);
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    assert_consistent(snapshot);
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_REENTERED), >, 0);
    g_assert_cmpuint(node_at(tree, "main/all/after")->figures->count, ==, 1);
    g_assert_cmpuint(node_at(tree, "main/all/attempt")->figures->count, ==, ALARMS);
    g_assert_cmpuint(node_at(tree, "main/all/attempt/leaf")->figures->count -
                         *(uint64_t *)map_tallies(),
                     <=, ALARMS);
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node)) {
        const ProfFigures *figures = node->figures;
        g_assert_cmpuint(figures->open_calls, ==, 0);
        g_assert_true(figures->total <= snapshot->runs->elapsed);
        if (node->kind == PROF_KIND_SPAN && !figures->inexact)
            g_assert_true(figures->total == (ProfU128)7 * figures->count);
    }
}

#define FORKS 200

static volatile sig_atomic_t child = -1;

static void fork_in_handler(int number G_GNUC_UNUSED)
{
    child = fork();
    if (child == 0 && alarms % 2) {
        PROF_SCOPE("handler");
    }
}

SCENARIO(forks_in_a_handler)
{
    PROF_SCOPE("all");
    uint64_t calls = 0;
    catch_alarms(fork_in_handler, 0);
    for (; alarms < FORKS; alarms++) {
        child = -1;
        for (set_alarm(); child < 0; calls++)
            leaf();
        if (child == 0) {
            for (int i = 0; i < 500; i++)
                leaf();
            return;
        }
        await_child(child);
    }
    *(uint64_t *)map_tallies() = calls;
}

static void test_a_child_can_return_from_the_handler_that_forked_it(void)
{
    g_autoptr(ProfSnapshot) parent = record("forks_in_a_handler", NULL);
    g_autofree char *outline =
        g_strdup_printf("main(all:1(leaf:%" G_GUINT64_FORMAT "))", *(uint64_t *)map_tallies());
    assert_outline(parent->tracks, outline);

    g_autoptr(ProfSnapshot) all = read_all_runs();
    uint64_t runs = 0;
    for (const ProfRun *run = all->runs; run; run = run->next)
        runs++;
    g_assert_cmpuint(runs + count_losses(parent, PROF_LOSS_REENTERED), ==, 1 + FORKS);
    g_assert_cmpuint(count_calls(all->tracks, "all"), ==, runs);
}

static _Thread_local bool should_end;

static uint64_t read_or_end(void *unused)
{
    if (!should_end)
        return 0;
    should_end = false;
    pthread_exit(unused);
}

static void *end_inside_libprof(void *unused)
{
    prof_thread_name("worker");
    PROF_BEGIN("outer");
    should_end = true;
    PROF_BEGIN("inner");
    return unused;
}

SCENARIO(ends_inside)
{
    prof_instrument_add("fatal", NULL, read_or_end, NULL);
    run_thread(end_inside_libprof, NULL);
}

static void test_a_thread_that_ends_inside_libprof_leaves_nothing_open(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("ends_inside", NULL);
    assert_outline(snapshot->tracks, "worker(outer:1)");
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_REENTERED), ==, 1);
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_LEFT_OPEN), ==, 1);
}

static char *describe_signal_state(void)
{
    g_autofree char *status = NULL;
    g_assert_true(g_file_get_contents("/proc/self/status", &status, NULL, NULL));
    const char *start = strstr(status, "Threads:"), *masks = strstr(status, "SigPnd:");
    return g_strdup_printf("%.*s%.*s", (int)strcspn(start, "\n"), start,
                           (int)(strstr(masks, "Cap") - masks), masks);
}

SCENARIO(watches_its_signals)
{
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, SIGUSR1);
    sigprocmask(SIG_BLOCK, &own, NULL);
    int ends[2];
    g_assert_no_errno(pipe(ends));
    close(ends[0]);
    g_autofree char *before = describe_signal_state();

    record_names(1000);
    g_assert_cmpint(prof_print(fdopen(ends[1], "w"), 0), ==, -EPIPE);
    pid_t forked = fork();
    g_autofree char *after = describe_signal_state();
    g_assert_cmpstr(after, ==, before);
    if (forked == 0)
        _exit(EXIT_SUCCESS);
    await_child(forked);
}

static void test_handlers_masks_and_threads_stay_as_they_were(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("watches_its_signals", NULL);
    g_assert_cmpuint(count_calls(snapshot->tracks, NULL), ==, 1000);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/signals/a-zone-in-a-handler-is-recorded-or-counted",
             test_a_zone_in_a_handler_is_recorded_or_counted);
    test_add("/signals/a-zone-on-a-disarmed-stack-is-recorded-or-counted",
             test_a_zone_on_a_disarmed_stack_is_recorded_or_counted);
    test_add("/signals/a-handler-that-resumes-leaves-the-thread-in-its-zone",
             test_a_handler_that_resumes_leaves_the_thread_in_its_zone);
    test_add("/signals/recording-goes-on-after-a-handler-jumps-out-of-libprof",
             test_recording_goes_on_after_a_handler_jumps_out_of_libprof);
    test_add("/signals/a-child-can-return-from-the-handler-that-forked-it",
             test_a_child_can_return_from_the_handler_that_forked_it);
    test_add("/signals/a-thread-that-ends-inside-libprof-leaves-nothing-open",
             test_a_thread_that_ends_inside_libprof_leaves_nothing_open);
    test_add("/signals/handlers-masks-and-threads-stay-as-they-were",
             test_handlers_masks_and_threads_stay_as_they_were);
    return g_test_run();
}

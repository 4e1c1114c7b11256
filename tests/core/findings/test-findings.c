/* Findings on threads, and the command that prints them. */
#include "core/findings/planted.h"
#include "core/sampling/sampled.h"
#include "core/session/session.h"
#include "segment/ticks.h"

#include <prof.h>
#include <pthread.h>

#define THREADS 4

SCENARIO(warm_up)
{
    for (int i = 0; i < 20; i++) {
        PROF_SCOPE("frame");
        PROF_SCOPE("load");
        g_usleep(i == 0 && !is_repaired() ? 500000 : 5000);
    }
}

SCENARIO(tail)
{
    for (int i = 1; i <= 60; i++) {
        PROF_SCOPE("frame");
        g_usleep(4000);
        if (i % 15 == 0 && !is_repaired()) {
            PROF_SCOPE("save <b>");
            g_usleep(150000);
        }
    }
}

static void run_threads(void *(*function)(void *))
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, function, (void *)i);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static pthread_barrier_t barrier;

static void *work_unevenly(void *number)
{
    prof_thread_name("worker");
    PROF_SCOPE("task");
    pthread_barrier_wait(&barrier);
    {
        PROF_SCOPE("async_solve");
        g_usleep(is_repaired() ? 200000 : number ? 50000 : 500000);
    }
    PROF_SCOPE("wait");
    pthread_barrier_wait(&barrier);
    return NULL;
}

SCENARIO(imbalance)
{
    pthread_barrier_init(&barrier, NULL, THREADS);
    run_threads(work_unevenly);
}

static void *warm_up_a_thread(void *data)
{
    prof_thread_name("worker");
    for (int i = 0; i < 20; i++) {
        PROF_SCOPE("step");
        g_usleep(i == 0 && !is_repaired() ? 600000 : 3000);
    }
    return data;
}

SCENARIO(warm_up_of_threads)
{
    run_threads(warm_up_a_thread);
}

SCENARIO(tail_of_spans)
{
    for (int i = 1; i <= 60; i++) {
        ProfSpan request = prof_span_begin("request");
        g_usleep(i % 15 == 0 && !is_repaired() ? 150000 : 4000);
        prof_span_end(request);
    }
}

static void *update(void *data)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    prof_thread_name("worker");
    for (int i = 0; i < 2; i++) {
        PROF_SCOPE("update");
        g_usleep(is_repaired() ? 50000 : 1000);
        pthread_mutex_lock(&lock);
        if (!is_repaired())
            g_usleep(50000);
        pthread_mutex_unlock(&lock);
    }
    return data;
}

SCENARIO(lock_contention)
{
    run_threads(update);
}

SCENARIO(allocation)
{
    for (int i = 0; i < 10; i++) {
        PROF_SCOPE("parse");
        for (int j = 0; j < (is_repaired() ? 1 : 500000); j++) {
            void *volatile block = malloc(24);
            free(block);
        }
        g_usleep(5000);
    }
}

SCENARIO(hot_function)
{
    PROF_SCOPE("handle");
    work_for(first_work, is_repaired() ? 30 : 500);
    g_usleep(is_repaired() ? 200000 : 0);
}

SCENARIO(overhead)
{
    PROF_SCOPE("all");
    for (uint64_t end = prof_read_clock(CLOCK_THREAD_CPUTIME_ID) + 300000000;
         prof_read_clock(CLOCK_THREAD_CPUTIME_ID) < end;) {
        for (int i = 0; i < 1000 && !is_repaired(); i++) {
            PROF_SCOPE("get");
        }
    }
}

SCENARIO(healthy)
{
    for (int i = 0; i < 20; i++) {
        PROF_SCOPE("frame");
        g_usleep(10000);
    }
}

static void test_a_healthy_program_is_told_so(void)
{
    g_auto(Result) ran = cli("run -o out.csv -- \"$0\" --scenario healthy");
    assert_matches(ran.errors, "^No findings: ");
    g_auto(Result) text = cli("findings out.csv"), json = cli("findings --json out.csv");
    assert_matches(text.out, "\\ANo findings: .*\n\\z");
    g_assert_cmpstr(json.out, ==, "[]\n");
    assert_refused("findings", 2, "findings needs a pid");
    assert_refused("findings missing.csv", 2, "missing.csv");
}

SCENARIO(idle_waits)
{
    for (int i = 1; i <= 60; i++) {
        PROF_SCOPE("waitForEvent");
        g_usleep(i % 15 == 0 ? 50000 : 100);
    }
    for (int i = 0; i < 10; i++) {
        PROF_SCOPE("Server::accept");
        g_usleep(i == 0 ? 200000 : 100);
    }
}

SCENARIO(calls_that_differ_by_design)
{
    for (gulong us = 256000; us >= 1000; us /= 4) {
        PROF_SCOPE("level");
        g_usleep(us);
    }
    for (int i = 1; i <= 61; i++) {
        PROF_SCOPE("file");
        gulong size = i % 15 == 0 ? 500 : 1;
        prof_items(size);
        g_usleep(100 * size);
    }
}

static void *do_own_job(void *number)
{
    prof_thread_name(number ? "logger" : "render");
    PROF_SCOPE("task");
    g_usleep(number ? 1000 : 300000);
    return NULL;
}

SCENARIO(unrelated_threads)
{
    run_threads(do_own_job);
}

static void *finish_early(void *number)
{
    prof_thread_name("worker");
    pthread_barrier_wait(&barrier);
    g_usleep(number ? 300000 : 0);
    PROF_SCOPE("MPI_Allreduce");
    pthread_barrier_wait(&barrier);
    return NULL;
}

SCENARIO(one_quick_thread)
{
    pthread_barrier_init(&barrier, NULL, THREADS);
    run_threads(finish_early);
}

static void test_what_only_looks_like_a_problem_is_none(void)
{
    static const char *const scenarios[] = {"idle_waits", "calls_that_differ_by_design",
                                            "unrelated_threads", "one_quick_thread"};
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        g_autofree char *arguments = g_strconcat("run -- \"$0\" --scenario ", scenarios[i], NULL);
        g_auto(Result) ran = cli(arguments);
        assert_matches(ran.errors, "^No findings: ");
    }
}

SCENARIO(rank)
{
    PROF_SCOPE("solve");
    g_usleep(g_str_equal(g_getenv("PROF_RANK"), "2") ? 500000 : 20000);
}

static void test_the_slowest_rank_is_named(void)
{
    for (int rank = 0; rank < 3; rank++) {
        g_autofree char *variable = g_strdup_printf("PROF_RANK=%d", rank);
        g_auto(Result) ran = cli_with(variable, "run -o %r.csv -- \"$0\" --scenario rank");
        g_assert_cmpint(ran.status, ==, 0);
    }
    g_auto(Result) result = cli("findings 0.csv 1.csv 2.csv");
    assert_matches(result.out,
                   "^1\\. One rank holds the others up: .*\n +Rank 2 spent .* in “solve”");
}

static void test_the_text_fits_a_terminal(void)
{
    g_auto(Result) ran = cli("run -o out.csv -- \"$0\" --scenario tail");
    assert_contains(ran.errors, "That time is in “save <b>”");
    g_auto(GStrv) lines = cli_on_terminal(60, "findings out.csv");
    g_assert_cmpuint(g_strv_length(lines), >, 4);
    for (GStrv line = lines; *line; line++)
        g_assert_cmpint(g_utf8_strlen(*line, -1), <=, 60);
}

SCENARIO(phases)
{
    tail_scenario();
    checkpoint();
    healthy_scenario();
    checkpoint();
}

static const GPtrArray *await_findings(ProfSession *session, ProfRangeKind range, gboolean is_apart)
{
    const ProfViewModel *model;
    WAIT_UNTIL((model = prof_session_get_model(session)) && model->options.range == range &&
               model->options.has_threads_apart == is_apart);
    return model->findings;
}

static void test_they_are_live_and_follow_the_range(void)
{
    g_autoptr(Program) program = program_start("phases", NULL);
    program_await_checkpoint(program);
    g_autofree char *path = program_dup_segment_path(program);
    g_autoptr(ProfSession) session = prof_session_attach(path, NULL);
    for (int is_apart = 1; is_apart >= 0; is_apart--) {
        prof_session_set_options(session, &(ProfViewOptions){.has_threads_apart = is_apart});
        const GPtrArray *findings = await_findings(session, PROF_RANGE_WHOLE, is_apart);
        g_assert_cmpuint(findings->len, ==, 1);
        const ProfViewNode *subject =
            prof_view_nodes_find_subject(prof_session_get_view_nodes(session), findings->pdata[0]);
        g_assert_cmpstr(subject->name, ==, "frame");
    }
    prof_session_set_mark(session);
    program_continue(program);
    program_await_checkpoint(program);
    WAIT_UNTIL(await_findings(session, PROF_RANGE_SINCE_MARK, FALSE) &&
               count_calls(prof_session_get_model(session)->by_path, "frame") == 20);
    g_assert_cmpuint(prof_session_get_model(session)->findings->len, ==, 0);
}

int main(int argc, char **argv)
{
    static const Planted planted[] = {
        {"warm_up", "warm-up", "opencl", "frame/load",
         "^The first call of “load” .* other 19 took"},
        {"warm_up_of_threads", "warm-up", "opencl", "step", "^The first calls .* other 76 took"},
        {"tail_of_spans", "tail", "opencl", "request", "^\\d of the 60 calls of “request” took"},
        {"tail", "tail", "opencl", "frame", "^\\d of the 60 calls of “frame” took"},
        {"imbalance", "imbalance", "opencl", "task/async_solve",
         "^“worker.*” spent .* over 4 threads"},
        {"lock_contention", "lock-contention", "locks", "update", "held by “update” on “worker”"},
#ifndef __SANITIZE_ADDRESS__ /* its malloc() comes before ours */
        {"allocation", "allocation", "allocations", "parse", "^“parse” made 500000\\d allocations"},
#endif
        {"hot_function", "hot-function", "samples=timer", NULL, "^“first_work” .* zone “handle”"},
        {"overhead", "overhead", "opencl", "all/get", "“get” has the most calls"},
    };
    test_init(&argc, &argv);
    test_add_planted(planted, G_N_ELEMENTS(planted));
    test_add("/findings/healthy", test_a_healthy_program_is_told_so);
    test_add("/findings/no-false-alarms", test_what_only_looks_like_a_problem_is_none);
    test_add("/findings/ranks", test_the_slowest_rank_is_named);
    test_add("/findings/terminal", test_the_text_fits_a_terminal);
    test_add("/findings/live", test_they_are_live_and_follow_the_range);
    return g_test_run();
}

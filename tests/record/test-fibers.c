/* Fibers, and scopes that change threads without them. Any address will do for a fiber. */
#include "support/inspect.h"
#include "support/program.h"
#include "support/work.h"

#include <prof.h>
#include <pthread.h>

#define MANY test_rounds(100000, 5000)
#define NAP_NS 20000000

static char fibers[100000];

static void *finish_request(void *fiber)
{
    prof_thread_name("worker");
    PROF_SCOPE("loop");
    prof_fiber_switch(fiber);
    prof_note("done");
    prof_items(2);
    PROF_BEGIN("reply");
    PROF_END("reply");
    PROF_END("request");
    PROF_BEGIN("after");
    PROF_END("after");
    prof_fiber_end(fiber);
    PROF_SCOPE("idle");
    return NULL;
}

SCENARIO(migrates)
{
    prof_thread_name("main");
    PROF_SCOPE("accept");
    prof_fiber_switch(fibers);
    PROF_BEGIN("request");
    prof_note("GET /");
    prof_items(1);
    prof_fiber_switch(NULL);
    g_usleep(NAP_NS / 1000);
    run_thread(finish_request, fibers);
}

static void test_a_zone_follows_its_fiber_and_stays_where_it_began(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("migrates", NULL);
    assert_outline(snapshot->tracks,
                   "main(accept:1 request:1(reply:1)) worker(loop:1(idle:1) after:1)");
    assert_losses(snapshot, "");
    const ProfNode *request = node_at(snapshot->tracks, "main/request");
    const ProfFigures *active = prof_node_metric(request, PROF_METRIC_ACTIVE_TIME);
    g_assert_cmpuint(active->count, ==, 1);
    g_assert_cmpfloat((double)(request->figures->total - active->total), >=, 0.99 * NAP_NS);
    g_assert_true(active->total >= node_at(snapshot->tracks, "main/request/reply")->time);
    g_assert_cmpuint(request->figures->items, ==, 3);
    g_assert_cmpstr(prof_node_find_metric(request, PROF_METRIC_NOTED_TIME)->note, ==,
                    "GET /; done");
}

#define THREADS 4
static pthread_barrier_t barrier;

/* In each round a thread takes up the fibers that another one suspended. */
static void *schedule(void *number)
{
    prof_thread_name("worker");
    for (int round = 0; round < 6; round++) {
        for (int i = (GPOINTER_TO_INT(number) + round) % THREADS; i < MANY; i += THREADS) {
            prof_fiber_switch(&fibers[i]);
            if (round % 3 == 0) {
                PROF_BEGIN("request");
            } else if (round % 3 == 1) {
                PROF_BEGIN("read");
            } else {
                PROF_END("read");
                PROF_END("request");
                prof_fiber_end(&fibers[i]);
            }
        }
        prof_fiber_switch(NULL);
        if (pthread_barrier_wait(&barrier) && round == 1)
            checkpoint();
        pthread_barrier_wait(&barrier);
    }
    return NULL;
}

SCENARIO(many)
{
    pthread_t threads[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, schedule, GINT_TO_POINTER(i));
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void test_many_fibers_are_open_at_once_and_reuse_their_memory(void)
{
    g_autoptr(Program) program = program_start("many", "PROF_KEEP=1 PROF_MEMORY=20M PROF_RING=64K");
    program_await_checkpoint(program);
    g_autoptr(ProfSnapshot) live = program_read(program);
    g_autoptr(ProfTree) open = prof_merge_by_path(live, NULL);
    const ProfFigures *requests = node_at(open, "worker/request")->figures,
                      *reads = node_at(open, "worker/request/read")->figures;
    g_assert_cmpuint(requests->open_calls, ==, MANY);
    g_assert_cmpuint(reads->open_calls, ==, MANY);
    g_assert_true(requests->open > reads->open && reads->open > live->runs->elapsed);

    program_continue(program);
    program_finish_quietly(program);
    g_autoptr(ProfSnapshot) ended = program_read(program);
    g_autofree char *outline = g_strdup_printf("worker(request:%d(read:%d))", 2 * MANY, 2 * MANY);
    assert_merged_outline(ended, outline);
    assert_losses(ended, "");
}

#define HOMES 300

static void *begin_request(void *fiber)
{
    g_autofree char *name = g_strdup_printf("home %d", (int)((char *)fiber - fibers));
    prof_thread_name(name);
    prof_fiber_switch(fiber);
    PROF_BEGIN("request");
    prof_fiber_switch(NULL);
    return NULL;
}

SCENARIO(many_homes)
{
    prof_thread_name("main");
    for (int i = 0; i < HOMES; i++) {
        run_thread(begin_request, &fibers[i]);
        prof_fiber_switch(&fibers[i]);
        PROF_END("request");
        prof_fiber_end(&fibers[i]);
    }
}

static void test_fibers_from_too_many_tracks_are_filed_where_they_run(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("many_homes", "PROF_RING=64K");
    g_assert_cmpuint(node_at(snapshot->tracks, "home 255/request")->figures->count, ==, 1);
    g_assert_cmpuint(node_at(snapshot->tracks, "main/request")->figures->count, ==, HOMES - 256);
    g_assert_cmpuint(count_calls(snapshot->tracks, "request"), ==, HOMES);
    assert_losses(snapshot, "");
}

SCENARIO(too_many)
{
    prof_thread_name("main");
    for (int i = 0; i < 5000; i++) {
        prof_fiber_switch(&fibers[i]);
        PROF_BEGIN("request");
    }
    for (int i = 0; i < 5000; i++)
        prof_fiber_end(&fibers[i]);
}

static void test_fibers_past_the_memory_cap_are_losses(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("too_many", "PROF_MEMORY=128K");
    assert_outline(snapshot->tracks, "main(request:5000)");
    g_assert_true(node_at(snapshot->tracks, "main/request")->figures->inexact);
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_MEMORY), >, 4000);
    g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_LEFT_OPEN), ==, 5000);
}

SCENARIO(forks)
{
    prof_thread_name("first");
    PROF_SCOPE("loop");
    prof_fiber_switch(fibers);
    PROF_BEGIN("request");
    prof_thread_name("main");
    pid_t child = fork();
    prof_fiber_switch(NULL);
    PROF_BEGIN("poll");
    PROF_END("poll");
    prof_fiber_switch(fibers);
    PROF_END("request");
    prof_fiber_end(fibers);
    if (child != 0)
        await_child(child);
}

static void test_a_running_fiber_survives_a_rename_and_a_fork(void)
{
    g_autoptr(Program) program = program_start("forks", "PROF_KEEP=1");
    program_finish_quietly(program);
    g_autoptr(ProfSnapshot) snapshot = read_all_runs();
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    g_assert_cmpuint(node_at(tree, "main/loop/poll")->figures->count, ==, 2);
    g_assert_cmpuint(count_calls(tree, "request"), ==, 2);
    g_assert_cmpuint(count_calls(tree, NULL), ==, 6);
    assert_losses(snapshot, "");
}

/* What PROF_SCOPE does in a coroutine that libprof is not told about. */
static ProfSite_ handler = {1, 0, "handler", NULL, 0};
#define UNTOLD 700
static uint64_t tokens[UNTOLD];

static void *end_scope(void *token)
{
    prof_thread_name("worker");
    PROF_SCOPE("job");
    prof_token_end_(*(uint64_t *)token);
    return NULL;
}

/* Each scope ends once IN_FLIGHT later ones have begun. */
SCENARIO(untold)
{
    int in_flight = (int)g_ascii_strtoll(g_getenv("IN_FLIGHT"), NULL, 10);
    prof_thread_name("main");
    PROF_SCOPE("loop");
    for (int i = 0; i < UNTOLD + in_flight; i++) {
        if (i < UNTOLD)
            tokens[i] = prof_site_begin_(&handler);
        if (i >= in_flight && g_getenv("ON_ONE_THREAD"))
            prof_token_end_(tokens[i - in_flight]);
        else if (i >= in_flight)
            run_thread(end_scope, &tokens[i - in_flight]);
    }
    PROF_SCOPE("later");
}

static void test_scopes_that_change_threads_do_not_pile_up(void)
{
    g_autoptr(ProfSnapshot) alone = record("untold", "IN_FLIGHT=0");
    assert_outline(alone->tracks, "main(loop:1(handler:700 later:1)) worker(job:700)");
    assert_losses(alone, "700 scope ended on another thread: handler");
    g_assert_true(node_at(alone->tracks, "main/loop/handler")->figures->inexact);
    g_assert_false(node_at(alone->tracks, "main/loop/later")->figures->inexact);

    static const char *const settings[] = {"IN_FLIGHT=3", "IN_FLIGHT=3 ON_ONE_THREAD=1",
                                           "IN_FLIGHT=700"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autoptr(ProfSnapshot) snapshot = record("untold", settings[i]);
        uint64_t too_deep = i == 2 ? UNTOLD + 1 - PROF_MAX_DEPTH : 0;
        g_assert_cmpuint(count_losses(snapshot, PROF_LOSS_TOO_DEEP), ==, too_deep);
        g_assert_cmpuint(count_calls(snapshot->tracks, "handler"), ==, UNTOLD - too_deep);
        g_assert_cmpuint(node_at(snapshot->tracks, "main/loop/later")->figures->count, ==, 1);
        g_assert_true(node_at(snapshot->tracks, "main/loop/handler/handler")->figures->inexact);
    }
}

SCENARIO(idle_owner)
{
    prof_thread_name("main");
    tokens[0] = prof_site_begin_(&handler);
    PROF_SCOPE("wait");
    run_thread(end_scope, tokens);
    checkpoint();
    PROF_SCOPE("inside");
}

static void test_such_a_scope_stops_at_once_and_lets_go_of_those_inside(void)
{
    g_autoptr(Program) program = program_start("idle_owner", "PROF_KEEP=1");
    program_await_checkpoint(program);
    g_usleep(NAP_NS / 1000);
    g_autoptr(ProfSnapshot) live = program_read(program);
    const ProfFigures *ended = node_at(live->tracks, "main/handler")->figures;
    g_assert_true(ended->inexact && ended->open + NAP_NS / 2 < live->runs->elapsed);
    program_continue(program);
    program_finish_quietly(program);
    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    assert_outline(snapshot->tracks, "main(handler:1 wait:1(inside:1)) worker(job:1)");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/fibers/migrate", test_a_zone_follows_its_fiber_and_stays_where_it_began);
    test_add("/fibers/many", test_many_fibers_are_open_at_once_and_reuse_their_memory);
    test_add("/fibers/many-tracks", test_fibers_from_too_many_tracks_are_filed_where_they_run);
    test_add("/fibers/past-the-cap", test_fibers_past_the_memory_cap_are_losses);
    test_add("/fibers/rename-and-fork", test_a_running_fiber_survives_a_rename_and_a_fork);
    test_add("/fibers/untold-scopes", test_scopes_that_change_threads_do_not_pile_up);
    test_add("/fibers/untold-scope-of-an-idle-thread",
             test_such_a_scope_stops_at_once_and_lets_go_of_those_inside);
    return g_test_run();
}

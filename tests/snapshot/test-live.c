/* Reads segments whose writers are busy, or were killed while they were. */
#include "base/atomics.h"
#include "support/inspect.h"
#include "support/program.h"
#include "support/work.h"

#include <prof.h>
#include <pthread.h>
#include <unistd.h>

#define THREADS 3
#define KILLS 1000
#define SPAN_NS 1000

typedef struct {
    _Alignas(PROF_CACHE_LINE) uint64_t begun, finished; /* calls */
} SeriesSums;

/* Mostly the hot path, but also new paths, which grow the file, and events of several slots. */
static void make_a_call(SeriesSums *sums)
{
    uint64_t number = prof_add(sums->begun, 1);
    char name[32];
    if (number % 64 == 1) {
        g_snprintf(name, sizeof name, "path %d", (int)(number / 64 % 200));
        prof_begin(name);
        prof_note(name);
        prof_end(name);
    } else if (number % 16 == 2) {
        prof_record("span", SPAN_NS);
    } else if (number % 16 == 3) {
        prof_counter("counter", 1);
    } else {
        PROF_SCOPE("call");
    }
    prof_add_and_publish(sums->finished, 1);
}

static SeriesSums *series_sums;

static void *work_for_ever(void *sums)
{
    prof_thread_name((char[]){(char)('0' + ((SeriesSums *)sums - series_sums)), '\0'});
    PROF_SCOPE("loop");
    for (;;)
        make_a_call(sums);
    return NULL;
}

SCENARIO(busy)
{
    series_sums = map_tallies();
    prof_thread_name("main");
    checkpoint();
    for (int i = 0; i < THREADS; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, work_for_ever, &series_sums[i]);
    }
    pause();
}

static void assert_off_by_one_call_at_most(const ProfSnapshot *snapshot)
{
    uint64_t calls[THREADS] = {0}, inexact[THREADS] = {0};
    for (const ProfNode *node = snapshot->tracks->top->first_child; node;
         node = prof_node_next(node)) {
        const ProfFigures *figures = node->figures;
        int thread = node->root->name[0] - '0';
        calls[thread] += figures->count;
        inexact[thread] += figures->inexact;
        g_assert_true(node->kind == PROF_KIND_SPAN ||
                      node->time <= snapshot->runs->elapsed + snapshot->runs->elapsed / 100);
        if (node->kind == PROF_KIND_SPAN)
            g_assert_true(figures->total == (ProfU128)SPAN_NS * figures->count);
        if (node->kind != PROF_KIND_COUNTER)
            g_assert_cmpuint(
                prof_bucket_list_sum(figures->buckets) + figures->inexact - figures->count, <=, 2);
    }
    for (int i = 0; i < THREADS; i++) {
        g_assert_cmpuint(calls[i], >=, series_sums[i].finished);
        g_assert_cmpuint(calls[i], <=, series_sums[i].begun);
        g_assert_cmpuint(inexact[i], <=, 1);
    }
}

static void test_a_kill_at_any_moment_costs_only_the_calls_in_flight(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    series_sums = map_tallies();
    uint64_t calls = 0;
    /* An emulator has to translate the code before the first call. */
    int longest_life_us = test_is_emulated() ? 150000 : 4000;
    for (int round = 0; round < test_rounds(KILLS, 30); round++) {
        memset(series_sums, 0, TALLIES_SIZE);
        g_autoptr(Program) program = program_start("busy", round % 2 ? "PROF_RING=4K" : NULL);
        program_await_checkpoint(program);
        program_continue(program);
        g_usleep(g_rand_int_range(random, 0, longest_life_us));
        program_kill(program);

        g_autoptr(ProfSnapshot) snapshot = program_read(program);
        g_assert_cmpint(snapshot->runs->state, ==, PROF_RUN_DIED);
        assert_consistent(snapshot);
        assert_losses(snapshot, "");
        assert_off_by_one_call_at_most(snapshot);
        calls += count_calls(snapshot->tracks, NULL);
    }
    g_assert_cmpuint(calls, >, KILLS);
}

static void *work_briefly(void *sums)
{
    prof_thread_name("worker");
    for (int i = 0; i < 500; i++)
        make_a_call(sums);
    return NULL;
}

static void *start_threads_for_ever(void *sums)
{
    for (;;)
        run_thread(work_briefly, sums);
    return NULL;
}

SCENARIO(threads_come_and_go)
{
    series_sums = map_tallies();
    prof_thread_name("worker");
    for (int i = 0; i < THREADS; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, start_threads_for_ever, series_sums);
    }
    checkpoint();
}

static void assert_no_count_has_fallen(const ProfSnapshot *snapshot, GHashTable *counts)
{
    PROF_FOR_EACH_CHILD (track, snapshot->tracks->top) {
        PROF_FOR_EACH_CHILD (node, track) {
            char *series = g_strjoin("/", track->name, node->name, NULL);
            g_assert_cmpuint(node->figures->count, >=,
                             GPOINTER_TO_SIZE(g_hash_table_lookup(counts, series)));
            g_hash_table_insert(counts, series, GSIZE_TO_POINTER(node->figures->count));
        }
    }
}

static void test_live_counts_only_grow_and_an_ending_thread_counts_once(void)
{
    series_sums = map_tallies();
    g_autoptr(Program) program = program_start("threads_come_and_go", NULL);
    program_await_checkpoint(program);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int round = 0; round < test_rounds(300, 100); round++) {
        uint64_t least = prof_acquire(series_sums->finished);
        g_autoptr(ProfSnapshot) snapshot = program_read(program);
        g_assert_cmpuint(count_calls(snapshot->tracks, NULL), <=, prof_acquire(series_sums->begun));
        g_assert_cmpuint(count_calls(snapshot->tracks, NULL), >=, least);
        g_assert_cmpint(snapshot->runs->state, ==, PROF_RUN_RUNNING);
        assert_consistent(snapshot);
        assert_losses(snapshot, "");
        assert_no_count_has_fallen(snapshot, counts);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/live/a-kill-at-any-moment-costs-only-the-calls-in-flight",
             test_a_kill_at_any_moment_costs_only_the_calls_in_flight);
    test_add("/live/live-counts-only-grow-and-an-ending-thread-counts-once",
             test_live_counts_only_grow_and_an_ending_thread_counts_once);
    return g_test_run();
}

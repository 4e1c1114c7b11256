#include "snapshot/read/track-labels.h"
#include "support/inspect.h"
#include "support/program.h"
#include "support/work.h"

#include <prof.h>
#include <pthread.h>

#define THREADS_IN_TURN test_rounds(100000, 1000)

static void *name_inside_a_zone(void *name)
{
    PROF_SCOPE("job");
    prof_thread_name(name);
    PROF_SCOPE("step");
    return NULL;
}

SCENARIO(many_in_turn)
{
    for (int i = 0; i < THREADS_IN_TURN; i++)
        run_thread(name_inside_a_zone, i % 5 ? "worker" : "helper");
}

static void test_ended_threads_merge_by_name_in_flat_memory(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("many_in_turn", "PROF_MEMORY=128K");
    int helpers = THREADS_IN_TURN / 5, workers = 4 * helpers;
    g_autofree char *outline = g_strdup_printf("helper(job:%d(step:%d)) worker(job:%d(step:%d))",
                                               helpers, helpers, workers, workers);
    assert_outline(snapshot->tracks, outline);
    assert_losses(snapshot, "");
}

static pthread_barrier_t barrier;

static void *work_and_wait(void *name)
{
    prof_thread_name(name);
    PROF_BEGIN("job");
    PROF_END("job");
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return NULL;
}

SCENARIO(many_at_once)
{
    pthread_t threads[1000];
    pthread_barrier_init(&barrier, NULL, G_N_ELEMENTS(threads) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_create(&threads[i], NULL, work_and_wait, i == 7 ? "worker #2" : "worker");
    pthread_barrier_wait(&barrier);
    checkpoint();
    pthread_barrier_wait(&barrier);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_join(threads[i], NULL);
}

static void test_live_threads_have_labels_of_their_own(void)
{
    g_autoptr(Program) program = program_start("many_at_once", "PROF_KEEP=1");
    program_await_checkpoint(program);
    g_autoptr(ProfSnapshot) live = program_read(program);
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    PROF_FOR_EACH_CHILD (track, live->tracks->top)
        g_assert_true(g_hash_table_add(labels, (char *)track->name));
    g_assert_cmpuint(g_hash_table_size(labels), ==, 1000);

    program_continue(program);
    program_finish_quietly(program);
    g_autoptr(ProfSnapshot) ended = program_read(program);
    /* Those past the limit share one row, which says how many they were. */
    guint rows = 0, threads = 0;
    PROF_FOR_EACH_CHILD (track, ended->tracks->top) {
        g_assert_cmpuint(prof_node_details(track)->track.threads, ==,
                         track->first_child->figures->count);
        threads += prof_node_details(track)->track.threads;
        rows++;
    }
    g_assert_cmpuint(threads, ==, 1000);
    g_assert_cmpuint(rows, >, PROF_MAX_THREADS_APART - 2);
    g_assert_cmpuint(rows, <=, PROF_MAX_THREADS_APART + 2);
    g_autoptr(ProfTree) merged = prof_merge_by_path(ended, NULL);
    g_assert_cmpfloat(prof_statistic(node_at(merged, "worker/job"), PROF_STAT_THREADS), ==, 999);
}

static void *leave_open(void *unused)
{
    pthread_setname_np(pthread_self(), "from-system");
    PROF_BEGIN("forgotten");
    return unused;
}

SCENARIO(left_open)
{
    run_thread(leave_open, NULL);
}

static void test_a_thread_that_ends_closes_its_zones(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("left_open", NULL);
    assert_outline(snapshot->tracks, "from-system(forgotten:1)");
    assert_losses(snapshot, "1 zone left open: forgotten");
}

SCENARIO(renamed)
{
    PROF_BEGIN("early");
    PROF_END("early");
    prof_thread_name("first");
    PROF_SCOPE("across");
    prof_thread_name("second");
}

static void test_the_first_name_covers_earlier_zones_and_open_ones_move(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("renamed", NULL);
    assert_outline(snapshot->tracks, "first(early:1) second(across:1)");
}

static void work(void)
{
    PROF_FUNCTION();
}

static pthread_key_t late_key;

/* ThreadSanitizer is done with a thread before the last round of destructors. */
#ifdef __SANITIZE_THREAD__
#define ROUNDS (PTHREAD_DESTRUCTOR_ITERATIONS - 1)
#else
#define ROUNDS PTHREAD_DESTRUCTOR_ITERATIONS
#endif

/* It asks to be called again, until the C library stops calling destructors. */
static void work_at_thread_exit(void *rounds_left)
{
    work();
    pthread_setspecific(late_key, GINT_TO_POINTER(GPOINTER_TO_INT(rounds_left) - 1));
}

static void *work_to_the_very_end(void *unused)
{
    prof_thread_name("worker");
    pthread_setspecific(late_key, GINT_TO_POINTER(ROUNDS));
    return unused;
}

SCENARIO(late_zones)
{
    prof_thread_name("main");
    pthread_key_create(&late_key, work_at_thread_exit);
    for (int i = 0; i < 500; i++)
        run_thread(work_to_the_very_end, NULL);
}

static void test_zones_in_thread_destructors_leak_no_track(void)
{
    g_autoptr(ProfSnapshot) snapshot = record("late_zones", "PROF_MEMORY=128K");
    g_assert_cmpuint(snapshot->tracks->node_count, ==, 2);
    g_assert_cmpuint(node_at(snapshot->tracks, "worker/work")->figures->count, ==, 500 * ROUNDS);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/threads/ended-threads-merge-by-name-in-flat-memory",
             test_ended_threads_merge_by_name_in_flat_memory);
    test_add("/threads/live-threads-have-labels-of-their-own",
             test_live_threads_have_labels_of_their_own);
    test_add("/threads/a-thread-that-ends-closes-its-zones",
             test_a_thread_that_ends_closes_its_zones);
    test_add("/threads/the-first-name-covers-earlier-zones-and-open-ones-move",
             test_the_first_name_covers_earlier_zones_and_open_ones_move);
    test_add("/threads/zones-in-thread-destructors-leak-no-track",
             test_zones_in_thread_destructors_leak_no_track);
    return g_test_run();
}

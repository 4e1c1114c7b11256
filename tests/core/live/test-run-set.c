/* Following live runs: their mappings, their events, and reading their totals again and again. */
#include "core/live/run-set.h"
#include "support/inspect.h"

#include <prof.h>

#define STEPS 30

/* Each step changes a few paths and leaves the rest alone. */
SCENARIO(steps)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    prof_record("first", 1);
    for (int step = 0; step < STEPS; step++) {
        checkpoint();
        if (step == STEPS / 2)
            prof_reset();
        for (int call = 0; call < 6; call++) {
            const char name[] = {(char)g_rand_int_range(random, 'a', 'f'), 0};
            prof_begin(name);
            prof_record(g_rand_boolean(random) ? "x" : "y", g_rand_int_range(random, 1, 5000));
            prof_end(name);
        }
    }
    checkpoint();
}

static ProfRunSet *follow(Program *program, ProfHistory *history)
{
    program_await_checkpoint(program);
    g_autofree char *path = program_dup_segment_path(program);
    ProfRunSet *set =
        prof_run_set_new((ProfRunSetOptions){.reads_totals = TRUE, .history = history});
    g_assert_true(prof_run_set_open(set, path, NULL));
    return set;
}

static void assert_same_figures(const ProfTree *tree, const ProfTree *expected)
{
    g_assert_cmpuint(tree->node_count, ==, expected->node_count);
    for (const ProfNode *a = tree->top->first_child, *b = expected->top->first_child; a;
         a = prof_node_next(a), b = prof_node_next(b)) {
        g_assert_cmpstr(a->name, ==, b->name);
        g_assert_cmpuint(a->figures->count, ==, b->figures->count);
        g_assert_cmpuint(a->time, ==, b->time);
        g_assert_cmpuint(a->self, ==, b->self);
        g_assert_true(prof_bucket_list_is_same(a->figures->buckets, b->figures->buckets));
    }
}

static void test_reading_again_gives_what_a_fresh_read_gives_under_the_same_numbers(void)
{
    g_autoptr(Program) program = program_start("steps", NULL);
    g_autoptr(ProfRunSet) set = follow(program, NULL);
    g_autoptr(ProfSnapshot) latest = prof_run_set_read(set, NULL);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int step = 0; step < STEPS; step++) {
        program_continue(program);
        program_await_checkpoint(program);
        g_autoptr(ProfSnapshot) earlier = latest;
        g_autoptr(ProfSnapshot) fresh = program_read(program);
        latest = prof_run_set_read(set, earlier);
        assert_same_figures(latest->tracks, fresh->tracks);
        for (const ProfNode *node = latest->tracks->top->first_child->first_child; node;
             node = prof_node_next(node)) {
            char *path = g_strjoin("/", node->parent->name, node->name, NULL);
            guint known = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, path));
            g_assert_true(known == 0 || known == node->number);
            g_hash_table_insert(numbers, path, GUINT_TO_POINTER(node->number));
        }
    }
    g_assert_cmpuint(g_hash_table_size(numbers), ==, 16);
    program_kill(program);
}

static gpointer work_once(gpointer unused G_GNUC_UNUSED)
{
    prof_record("job", 1);
    return NULL;
}

SCENARIO(a_late_worker)
{
    prof_record("first", 1);
    checkpoint();
    g_thread_join(g_thread_new("worker", work_once, NULL));
    checkpoint();
}

static void test_a_track_keeps_its_number_when_an_earlier_run_gains_a_namesake(void)
{
    g_autoptr(Program) first = program_start("a_late_worker", NULL),
                       second = program_start("a_late_worker", NULL);
    g_autoptr(ProfRunSet) set = follow(first, NULL);
    program_await_checkpoint(second);
    g_autofree char *path = program_dup_segment_path(second);
    g_assert_true(prof_run_set_open(set, path, NULL));
    program_continue(second);
    program_await_checkpoint(second);
    g_autoptr(ProfSnapshot) before = prof_run_set_read(set, NULL);
    program_continue(first);
    program_await_checkpoint(first);
    g_autoptr(ProfSnapshot) after = prof_run_set_read(set, before);
    g_assert_cmpuint(after->tracks->node_count, ==, before->tracks->node_count + 2);
    g_assert_cmpuint(after->tracks->top->last_child->number, ==,
                     before->tracks->top->last_child->number);
    program_kill(first);
    program_kill(second);
}

static guint count_mappings(void)
{
    g_autofree char *maps = NULL;
    g_assert_true(g_file_get_contents("/proc/self/maps", &maps, NULL, NULL));
    g_auto(GStrv) parts = g_strsplit(maps, ".profseg", -1);
    return g_strv_length(parts) - 1;
}

static void test_totals_and_events_come_from_one_mapping_that_outlasts_the_file(void)
{
    g_autoptr(Program) program = program_start("steps", NULL);
    g_autoptr(ProfHistory) history = prof_history_new();
    ProfRunSet *set = follow(program, history);
    for (int step = 0; step < STEPS; step++) {
        program_continue(program);
        program_await_checkpoint(program);
    }
    g_assert_cmpuint(count_mappings(), ==, 1);
    program_continue(program);
    program_finish_quietly(program);
    WAIT_UNTIL(prof_run_set_poll(set).is_drained);

    g_autoptr(ProfSnapshot) snapshot = prof_run_set_read(set, NULL);
    g_assert_cmpuint(count_calls(snapshot->tracks, NULL), ==, 12 * (STEPS / 2));
    prof_run_set_free(set);
    g_assert_cmpuint(history->event_count, ==, 12 * STEPS + 1);
    g_assert_cmpuint(count_mappings(), ==, 0);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/run-set/reading-again",
             test_reading_again_gives_what_a_fresh_read_gives_under_the_same_numbers);
    test_add("/run-set/one-mapping",
             test_totals_and_events_come_from_one_mapping_that_outlasts_the_file);
    test_add("/run-set/numbers-across-runs",
             test_a_track_keeps_its_number_when_an_earlier_run_gains_a_namesake);
    return g_test_run();
}

/* Adding samples up in bounded memory, and reading them back whatever has happened to them. */
#include "core/live/run-samples.h"
#include "core/sampling/sample-tree.h"
#include "core/sampling/sampled.h"
#include "snapshot/read/read-segment.h"

#include <prof.h>

SCENARIO(one_zone)
{
    PROF_SCOPE("zone");
    checkpoint();
}

typedef struct {
    Program *program;
    ProfSegmentView view;
    ProfSampleTree *tree;
    uint32_t thread;
    ProfRef zone;
} Run;

static Run run_start(void)
{
    Run run = {program_start("one_zone", NULL), .tree = prof_sample_tree_new()};
    program_await_checkpoint(run.program);
    g_autofree char *path = program_dup_segment_path(run.program);
    g_assert_true(prof_segment_open(&run.view, path, NULL));
    const ProfSegTrack *track = prof_segment_view_next_track(&run.view, NULL, NULL);
    run.zone = prof_segment_view_node(&run.view, track->root)->next;
    run.thread = prof_sample_tree_obtain_thread(run.tree, 1, track->root, "", 0);
    return run;
}

static void run_clear(Run *run)
{
    prof_run_samples_forget(prof_run_id_of(&run->view));
    prof_segment_view_close(&run->view);
    prof_sample_tree_free(run->tree);
    program_kill(run->program);
    program_free(run->program);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static gboolean add(Run *run, const ProfFunction *outer, const ProfFunction *inner, uint32_t line)
{
    ProfFrame frames[] = {{inner, "f.c", line}, {outer, "f.c", line}};
    ProfStack stack = {2, .frames = {frames, frames + 1}};
    return prof_sample_tree_add(
        run->tree,
        &(ProfFiledSample){run->thread, run->zone, .stack = &stack, .frame_count = 2, .ns = 1000});
}

static GBytes *pack(const Run *run)
{
    ProfSamplesHeader header = {.source = PROF_SAMPLED_BY_PERF, .period = 1000, .is_late = 1};
    memcpy(header.run_id, prof_run_id_of(&run->view).bytes, sizeof header.run_id);
    return prof_sample_tree_pack(run->tree, header);
}

static ProfSnapshot *read_with(Run *run, GBytes *samples)
{
    prof_run_samples_publish(prof_run_id_of(&run->view), samples, TRUE);
    ProfSnapshot *snapshot = prof_snapshot_new();
    g_assert_cmpint(prof_snapshot_add_segment(snapshot, &run->view), ==, 0);
    return snapshot;
}

static const ProfFunction solve = {"solve", "solve(int)", NULL},
                          overload = {"solve", "solve(double)", NULL};

static void test_namesakes_stay_apart_and_a_line_counts_once(void)
{
    g_auto(Run) run = run_start();
    add(&run, &solve, &solve, 7);
    add(&run, &solve, &overload, 7);
    g_autoptr(GBytes) samples = pack(&run);
    g_autoptr(ProfSnapshot) snapshot = read_with(&run, samples);
    g_assert_cmpuint(node_at(snapshot->tracks, "main/zone/solve")->figures->count, ==, 2);
    g_assert_cmpuint(node_at(snapshot->tracks, "main/zone/solve/solve(double)")->figures->count, ==,
                     1);
    g_assert_cmpuint(find_node(snapshot->tracks->top, PROF_KIND_LINE, "7")->figures->count, ==, 2);
}

static void test_threads_in_turn_share_a_row_and_those_at_once_do_not(void)
{
    g_auto(Run) run = run_start();
    uint32_t first = prof_sample_tree_obtain_thread(run.tree, 10, 0, "worker", 0);
    g_assert_cmpuint(prof_sample_tree_obtain_thread(run.tree, 11, 0, "worker", 0), !=, first);
    prof_sample_tree_end_thread(run.tree, 10);
    g_assert_cmpuint(prof_sample_tree_obtain_thread(run.tree, 12, 0, "other", 0), !=, first);
    g_assert_cmpuint(prof_sample_tree_obtain_thread(run.tree, 13, 0, "worker", 0), ==, first);
    /* The earlier thread's samples must not take the new name. */
    g_assert_cmpuint(prof_sample_tree_obtain_thread(run.tree, 13, 0, "renamed", 0), !=, first);
}

static void test_endless_stacks_fit_and_keep_their_sum(void)
{
    g_auto(Run) run = run_start();
    const guint count = 2 * PROF_MAX_SAMPLE_NODES;
    guint without_room = 0;
    for (guint i = 0; i < count; i++) {
        g_autofree char *outer = g_strdup_printf("f%u", i / 512),
                        *inner = g_strdup_printf("g%u", i % 512);
        without_room += !add(&run, &(ProfFunction){outer, outer, NULL},
                             &(ProfFunction){inner, inner, NULL}, i + 1);
    }
    g_autoptr(GBytes) samples = pack(&run);
    g_autoptr(ProfSnapshot) snapshot = read_with(&run, samples);
    assert_losses(snapshot, "");
    const ProfNode *zone = node_at(snapshot->tracks, "main/zone");
    g_assert_cmpuint(without_room, >, count / 2);
    g_assert_cmpuint(sampled_ns(zone, PROF_OTHER), ==, without_room * UINT64_C(1000));
    g_assert_cmpuint(prof_node_metric(zone, PROF_METRIC_RUNNING_TIME)->total, ==,
                     count * UINT64_C(1000));
}

static void test_damage_is_survived_and_counted(void)
{
    g_auto(Run) run = run_start();
    add(&run, &solve, &overload, 7);
    prof_sample_tree_add_state(run.tree, run.thread, run.zone, PROF_THREAD_BLOCKED, 5);
    g_autoptr(GBytes) whole = pack(&run);
    gsize size = g_bytes_get_size(whole);
    g_autoptr(GBytes) cut = g_bytes_new_from_bytes(whole, 0, size - 1);
    g_autoptr(ProfSnapshot) without = read_with(&run, cut);
    g_assert_cmpuint(count_losses(without, PROF_LOSS_DAMAGED), ==, 1);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 5000; round++) {
        guint8 *bytes = g_memdup2(g_bytes_get_data(whole, NULL), size);
        for (int i = 0; i <= round % 4; i++)
            bytes[g_rand_int_range(random, 0, (int)size)] =
                (guint8)g_rand_int_range(random, 0, round % 2 ? 8 : 256);
        g_autoptr(GBytes) damaged = g_bytes_new_take(bytes, size);
        g_autoptr(ProfSnapshot) snapshot = read_with(&run, damaged);
        g_assert_cmpuint(node_at(snapshot->tracks, "main/zone")->figures->open_calls, ==, 1);
        for (const ProfNode *node = snapshot->tracks->top; (node = prof_node_next(node));)
            g_assert_true(node == node->root ||
                          prof_kind_may_contain(node->parent->kind, node->kind));
        g_free(dup_as("tree", snapshot));
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    prof_run_samples_install();
    test_add("/sample-tree/namesakes", test_namesakes_stay_apart_and_a_line_counts_once);
    test_add("/sample-tree/threads", test_threads_in_turn_share_a_row_and_those_at_once_do_not);
    test_add("/sample-tree/bounded", test_endless_stacks_fit_and_keep_their_sum);
    test_add("/sample-tree/damage", test_damage_is_survived_and_counted);
    return g_test_run();
}

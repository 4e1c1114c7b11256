/* Sampled functions in ranges, comparisons, the flame tree and Callers. */
#include "core/diff/judge.h"
#include "core/layout/flame-layout.h"
#include "core/range/subtract.h"
#include "core/view/columns.h"
#include "core/view/display-text.h"
#include "support/inspect.h"
#include "support/made-up-model.h"
#include "support/made-up-samples.h"

#include <math.h>

static ProfSnapshot *subtract(const char *later, const char *earlier, uint32_t resets)
{
    g_autoptr(ProfSnapshot) before = made_up_samples(earlier), after = made_up_samples(later);
    after->runs->generation = resets;
    ProfCheckpoint *checkpoint = prof_checkpoint_new(before, 0);
    ProfSnapshot *rest = prof_subtract_snapshot(after, checkpoint);
    prof_checkpoint_unref(checkpoint);
    return rest;
}

static void test_a_range_has_its_own_samples(void)
{
    const char *earlier = "main/loop=100+ main/loop/~f=60 main/loop/~f/~g=50 main/~start=7 "
                          "main/loop:running_time=60 main/loop:blocked_time=40 main/@a.c/@3=50 "
                          "other/~start=20",
               *later = "main/loop=300+ main/loop/~h=5 main/loop/~f=105 main/loop/~f/~g=50 "
                        "main/~start=7 main/loop:running_time=110 main/loop:blocked_time=190 "
                        "main/@a.c/@3=58 other/~start=23";
    g_autoptr(ProfSnapshot) range = subtract(later, earlier, 0);
    assert_outline(range->tracks, "main(loop:0+(h:5 f:45)) other(start:3)");
    g_assert_cmpuint((uint64_t)node_at(range->tracks, "main/loop/f")->self, ==, 45 * MS);
    g_assert_cmpuint(node_at(range->tracks, "main/a.c/3")->figures->count, ==, 8);
    g_assert_cmpfloat(prof_statistic(node_at(range->tracks, "main/loop"), PROF_STAT_BLOCKED), ==,
                      0.75);

    g_autoptr(ProfSnapshot) after_reset = subtract(later, earlier, 1);
    g_assert_cmpuint(node_at(after_reset->tracks, "main/loop/f")->figures->count, ==, 105);
}

/* Returns the paths that regressed. */
static char *judge(const char *base, const char *new, const char *metric)
{
    g_autoptr(ProfDiff) diff = prof_diff_new((ProfDiffRule){.limit = 0.1, .metric = metric});
    g_autoptr(ProfSnapshot) before = made_up_samples(base), after = made_up_samples(new);
    prof_diff_add_run(diff, PROF_SIDE_BASE, before);
    prof_diff_add_run(diff, PROF_SIDE_NEW, after);
    g_autoptr(GPtrArray) changes = prof_diff_judge(diff, NULL);
    GString *listed = g_string_new(NULL);
    for (guint i = 0; i < changes->len; i++) {
        const ProfChange *change = changes->pdata[i];
        g_string_append_printf(listed, "%s%s ", change->path,
                               change->verdict == PROF_VERDICT_REGRESSED ? "!" : "");
    }
    return g_string_free(listed, FALSE);
}

#define BASE "main/a=900 main/a/~slower=200 main/a/~noisy=20 main/a/~rare=1"
#define NEW "main/a=900 main/a/~slower=400 main/a/~noisy=30 main/a/~rare=6"

static void test_the_gate_judges_samples_only_if_asked(void)
{
    g_autofree char *by_time = judge(BASE, NEW, NULL),
                    *by_samples = judge(BASE, NEW, "sampled_time");
    g_assert_cmpstr(by_time, ==, "a ");
    g_assert_cmpstr(by_samples, ==, "a/slower! a/noisy ");
    g_autofree char *inlined = judge("main/a=900 main/a/~outer=300 main/a/~outer/~work=300",
                                     "main/a=900 main/a/~work=310", "sampled_time");
    g_assert_cmpstr(inlined, ==, "a/work ");
}

static void test_an_estimated_state_has_noise(void)
{
    g_autoptr(ProfSnapshot) snapshot = made_up_samples("main/a=900 main/a:blocked_time=40");
    const ProfNode *zone = node_at(snapshot->tracks, "main/a");
    double error = prof_run_figure_error(zone, prof_node_metrics(zone), PROF_FIGURE_TOTAL);
    g_assert_cmpfloat_with_epsilon(error, 0.5, 1e-9);
}

static ProfViewModel *show(ProfViewNodes *view_nodes, const char *entries, ProfViewModel *baseline)
{
    g_autoptr(ProfTimedSnapshot) timed = prof_timed_snapshot_new_saved(made_up_samples(entries));
    return model_of(timed, baseline, view_nodes);
}

static void test_a_change_within_sampling_noise_is_marked(void)
{
    g_autoptr(ProfViewModel) baseline = show(NULL, BASE, NULL),
                             model = show(NULL, NEW " main/a/~new=2", baseline);
    ProfShortText slower = prof_column_text(node_at(model->by_path, "main/a/slower"),
                                            PROF_COLUMN_TOTAL_CHANGE),
                  noisy = prof_column_text(node_at(model->by_path, "main/a/noisy"),
                                           PROF_COLUMN_TOTAL_CHANGE);
    g_assert_cmpstr(slower.text, ==, "≈+100%");
    g_assert_cmpstr(noisy.text, ==, "(≈+50.0%)");
    g_assert_cmpuint(model->new_paths, ==, 0);
}

static void test_functions_fit_in_what_zones_leave(void)
{
    ProfViewNodes *view_nodes = prof_view_nodes_new();
    g_autoptr(ProfViewModel) model =
        show(view_nodes,
             "main/~start=100 main/a=100 main/a/~f=90 main/a/b=40 main/a/b/~g=20 t/~h=1", NULL);
    ProfFlameLayout *layout = prof_flame_layout_new();
    prof_flame_layout_update(layout, view_nodes, NULL, NULL);
    g_autoptr(GString) boxes = g_string_new(NULL);
    for (guint i = 0; i < layout->boxes->len; i++) {
        const ProfFlameBox *box = &g_array_index(layout->boxes, ProfFlameBox, i);
        g_string_append_printf(boxes, "%s:%.0f+%.0f ", box->view_node->name, 100 * box->x,
                               100 * box->width);
    }
    g_assert_cmpstr(boxes->str, ==,
                    "main:0+100 a:0+50 b:0+20 g:0+10 f:20+30 start:50+50 t:0+100 h:0+100 ");
    g_assert_cmpint(model->hottest->kind, ==, PROF_KIND_ZONE);
    g_autofree char *figures =
        prof_text_of_figures(g_array_index(layout->boxes, ProfFlameBox, 3).view_node);
    g_assert_cmpstr(figures, ==,
                    "≈20.0% of this thread’s time in zones\nTotal ≈20.0 ms, self ≈20.0 ms\n"
                    "Estimated from 20 samples, to within about 45%");
    prof_flame_layout_free(layout);
    prof_view_nodes_free(view_nodes);
}

static void test_a_functions_callers_lead_to_its_zones(void)
{
    g_autoptr(ProfSnapshot) snapshot = made_up_samples(SERVER);
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL),
                        callers = invert_fully(tree, NULL);
    const ProfNode *row = node_at(callers, "all threads/malloc/parse/parse (zone)/handle (zone)");
    g_assert_cmpfloat(prof_statistic(row, PROF_STAT_SAMPLES), ==, 200);
    g_assert_cmpfloat(prof_statistic(node_at(callers, "all threads/malloc/start"), PROF_STAT_TOTAL),
                      ==, 50 * MS);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/function-views/a-range-has-its-own-samples", test_a_range_has_its_own_samples);
    test_add("/function-views/the-gate-judges-samples-only-if-asked",
             test_the_gate_judges_samples_only_if_asked);
    test_add("/function-views/a-change-within-sampling-noise-is-marked",
             test_a_change_within_sampling_noise_is_marked);
    test_add("/function-views/functions-fit-in-what-zones-leave",
             test_functions_fit_in_what_zones_leave);
    test_add("/function-views/a-functions-callers-lead-to-its-zones",
             test_a_functions_callers_lead_to_its_zones);
    test_add("/function-views/state-noise", test_an_estimated_state_has_noise);
    return g_test_run();
}

#include "core/formats/load.h"
#include "core/view/baseline-noise.h"
#include "core/view/baseline.h"
#include "core/view/callers.h"
#include "core/view/columns.h"
#include "core/view/display-text.h"
#include "support/inspect.h"
#include "support/made-up-model.h"
#include "support/program.h"

static void test_the_inverted_tree_splits_a_name_by_its_callers(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    model_show(&model, "T/a=50 T/a/x=30 T/a/x/x=10 T/b=20 T/b/x=5 U/b=9 U/b/x=1");
    const ProfTree *tree = model.model.by_caller;
    assert_outline(tree, "all threads(a:1 x:4(a:1 x:1(a:1) b:2) b:2)");
    g_assert_cmpuint(node_at(tree, "all threads/x")->time, ==, 36);
    g_assert_cmpuint(node_at(tree, "all threads/x/x")->time, ==, 10);
    g_assert_cmpuint(node_at(tree, "all threads/x/b")->time, ==, 6);
}

static void test_recursion_folds_in_the_tree_alone(void)
{
    g_assert_true(g_file_set_contents(
        "in.csv", "track,path,count,total\nT,a,1,100\nT,a/b,1,90\nT,a/b/a,2,60\n", -1, NULL));
    g_autoptr(ProfTimedSnapshot) timed = prof_timed_snapshot_new(
        prof_load_one("in.csv", &(ProfLoadOptions){0}, NULL), (ProfInterval){0});
    g_autoptr(ProfViewModel) folded =
        prof_view_model_new(timed, timed, &(ProfViewOptions){0}, NULL, &(ProfViewPaths){0});
    assert_outline(folded->by_path, "T(a:3(b:1))");
    g_assert_cmpuint(node_at(folded->by_path, "T/a/b")->time, ==, 30);
    g_assert_cmpuint(node_at(folded->by_name, "all threads/b")->time, ==, 90);
    g_autofree char *mark = prof_text_of_recursion(node_at(folded->by_path, "T/a"));
    g_assert_cmpstr(mark, ==, "Recursive, depth 2");
    ((ProfNode *)node_at(folded->by_path, "T/a"))->is_partial = true;
    g_autofree char *marks = prof_text_of_marks(node_at(folded->by_path, "T/a"));
    g_assert_cmpstr(marks, ==, "Recursive, depth 2 · Partly measured");
    g_autoptr(ProfViewModel) whole = prof_view_model_new(
        timed, timed, &(ProfViewOptions){.keeps_recursion = TRUE}, NULL, &(ProfViewPaths){0});
    assert_outline(whole->by_path, "T(a:1(b:1(a:2)))");
}

static void test_a_baseline_matches_by_path(void)
{
    g_auto(Model) old = {.view_nodes = prof_view_nodes_new()},
                  new = {.view_nodes = prof_view_nodes_new()};
    model_show(&old, "v1/a=100 v1/a/x=40 v1/gone=5 w/a=7 ended/a=1");
    model_show(&new, "v2/a=125 v2/a/x=10 v2/x=1 v2/y=1 w/a=7 other/a=1");
    ProfTree *tree = new.model.by_path;
    prof_compare_trees(tree, old.model.by_path, false);
    g_assert_null(prof_node_baseline(node_at(tree, "v2/a")));
    ProfDifference difference = prof_compare_trees(tree, old.model.by_path, true);
    g_assert_true(difference.added == 3 && difference.gone == 2);
    g_assert_cmpstr(prof_column_text(node_at(tree, "v2/a"), PROF_COLUMN_MEAN_CHANGE).text, ==,
                    "+25.0%");
    g_assert_cmpfloat(prof_column_value(node_at(tree, "v2/a/x"), PROF_COLUMN_P99_CHANGE), ==,
                      -0.75);
    g_assert_cmpstr(prof_column_text(node_at(tree, "w/a"), PROF_COLUMN_MEAN_CHANGE).text, ==, "0%");
    g_assert_null(prof_node_baseline(node_at(tree, "v2/x")));
}

static void test_a_baseline_follows_a_zone_that_moved(void)
{
    g_auto(Model) old = {.view_nodes = prof_view_nodes_new()},
                  new = {.view_nodes = prof_view_nodes_new()};
    model_show(&old, "T/a=90 T/a/s=20 T/a/s/x=5 T/a/copy=1 T/b=9");
    model_show(&new, "T/a=90 T/a/p=70 T/a/p/s=60 T/a/p/s/x=5 T/b=9 T/b/copy=1");
    ProfTree *tree = new.model.by_path;
    ProfDifference difference = prof_compare_trees(tree, old.model.by_path, true);
    prof_compare_moved(tree, &difference);
    g_assert_true(difference.moved == 1 && difference.added == 2 && difference.gone == 1);
    g_assert_cmpfloat(prof_column_value(node_at(tree, "T/a/p/s"), PROF_COLUMN_MEAN_CHANGE), ==, 2);
    g_assert_cmpfloat(prof_column_value(node_at(tree, "T/a/p/s/x"), PROF_COLUMN_MEAN_CHANGE), ==,
                      0);
    g_autofree char *move = prof_text_of_move(node_at(tree, "T/a/p/s"));
    g_assert_cmpstr(move, ==, "Moved here from T › a");
}

static void test_a_baseline_gives_calls_and_total_and_marks_noise(void)
{
    g_auto(Model) old = {.view_nodes = prof_view_nodes_new()},
                  new = {.view_nodes = prof_view_nodes_new()};
    model_show(&old, "T/w=50 T/w=50 T/w=50 T/w=50 T/w=50 T/w=50 T/w=50 T/w=50 T/n=50 T/n=150");
    model_show(&new, "T/w=100 T/w=100 T/n=40 T/n=120");
    prof_compare_trees(new.model.by_path, old.model.by_path, true);
    const ProfNode *batched = node_at(new.model.by_path, "T/w"),
                   *noisy = node_at(new.model.by_path, "T/n");
    g_autofree char *change = prof_text_of_change(batched);
    g_assert_cmpstr(change, ==, "Mean +100%; it was 50 ns\nCalls -75.0%, total -50.0%");
    g_assert_cmpint(prof_baseline_main_change(batched, TRUE), ==, PROF_STAT_TOTAL_CHANGE);
    g_assert_cmpint(prof_baseline_main_change(batched, FALSE), ==, PROF_STAT_MEAN_CHANGE);
    g_assert_cmpstr(prof_column_text(noisy, PROF_COLUMN_MEAN_CHANGE).text, ==, "(-20.0%)");
}

static void test_large_changes_have_no_exponent(void)
{
    const struct {
        double factor;
        const char *text;
    } cases[] = {{12, "×12"},           {999.7, "×1000"},  {4480, "×4480"},
                 {4.48e5, "×448 k"},    {999.7e3, "×1 M"}, {1e30, ">×999 E"},
                 {1 / 4480.0, "÷4480"}, {0.005, "-99.5%"}, {0, "-100%"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(prof_format_change(cases[i].factor - 1).text, ==, cases[i].text);
}

static void test_a_baseline_matches_functions_that_are_spelled_otherwise(void)
{
    g_auto(Model) old = {.view_nodes = prof_view_nodes_new()},
                  new = {.view_nodes = prof_view_nodes_new()};
    model_show(&old, "T/run=1 T/f::lambda@3=1 T/A::get=1 T/put=1");
    model_show(&new, "T/S::run=1 T/f::lambda@9=1 T/B::get=1 T/put(int)=1 T/put(long)=1");
    ProfTree *tree = new.model.by_path;
    ProfDifference difference = prof_compare_trees(tree, old.model.by_path, true);
    g_assert_cmpstr(prof_node_baseline(node_at(tree, "T/S::run"))->name, ==, "run");
    g_assert_cmpstr(prof_node_baseline(node_at(tree, "T/f::lambda@9"))->name, ==, "f::lambda@3");
    g_assert_true(difference.added == 3 && difference.gone == 2);
}

static void test_a_large_tree_is_inverted_only_below_the_expanded_rows(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    g_autoptr(GString) calls = g_string_new("T/run=1000000");
    for (int stage = 0; stage < 200; stage++) {
        g_string_append_printf(calls, " T/run/stage%d=1000", stage);
        for (int step = 0; step < 60; step++)
            g_string_append_printf(calls, " T/run/stage%d/step%d=%d", stage, step, 1 + stage % 7);
    }
    model_show(&model, calls->str);
    const ProfTree *by_path = model.model.by_path, *by_name = model.model.by_name;
    g_autoptr(ProfTree) closed = prof_callers_invert(by_path, by_name, NULL, NULL);
    g_assert_cmpuint(closed->node_count, ==, by_name->node_count);
    g_assert_false(node_at(closed, "all threads/run")->is_collapsed);
    const ProfNode *step = node_at(closed, "all threads/step7");
    g_assert_true(step->is_collapsed);

    g_autoptr(ProfTree) expanded = prof_callers_expand(NULL, step);
    g_autoptr(ProfTree) opened = prof_callers_invert(by_path, by_name, expanded, NULL);
    g_assert_cmpuint(opened->node_count, ==, closed->node_count + 200);
    const ProfNode *caller = node_at(opened, "all threads/step7/stage12");
    g_assert_true(caller->is_collapsed);
    g_assert_cmpuint(caller->time, ==, 6);
    g_assert_cmpuint(caller->parent->figures->count, ==, 200);
}

static void test_a_view_node_outlives_its_absence(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    model_show(&model, "T/a=1 T/b=2");
    const ProfViewNode *thread = model.view_nodes->by_path->children->pdata[0];
    const ProfViewNode *a = thread->children->pdata[0];
    model_show(&model, "T/c=3 T/b=2");
    g_assert_null(a->node);
    model_show(&model, "T/b=2 T/a=9");
    g_assert_cmpuint(a->node->time, ==, 9);
    g_assert_cmpuint(thread->children->len, ==, 3);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/view/callers", test_the_inverted_tree_splits_a_name_by_its_callers);
    test_add("/view/recursion", test_recursion_folds_in_the_tree_alone);
    test_add("/view/baseline", test_a_baseline_matches_by_path);
    test_add("/view/callers-of-a-large-tree",
             test_a_large_tree_is_inverted_only_below_the_expanded_rows);
    test_add("/view/view-nodes-stay", test_a_view_node_outlives_its_absence);
    test_add("/view/baseline-of-moved-zones", test_a_baseline_follows_a_zone_that_moved);
    test_add("/view/baseline-calls-total-and-noise",
             test_a_baseline_gives_calls_and_total_and_marks_noise);
    test_add("/view/large-changes", test_large_changes_have_no_exponent);
    test_add("/view/baseline-of-renamed-functions",
             test_a_baseline_matches_functions_that_are_spelled_otherwise);
    return g_test_run();
}

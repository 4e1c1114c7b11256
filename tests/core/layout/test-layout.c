#include "core/layout/flame-layout.h"
#include "core/layout/histogram-layout.h"
#include "core/layout/table-clipboard.h"
#include "core/layout/table-rows.h"
#include "core/layout/time-window.h"
#include "core/view/baseline.h"
#include "core/view/callers.h"
#include "snapshot/analysis/merge.h"
#include "support/calls.h"
#include "support/inspect.h"
#include "support/program.h"

#include <math.h>

static void assert_sound(const ProfHistogramLayout *layout, const ProfFigures *figures)
{
    uint64_t calls = layout->below.count + layout->above.count;
    for (guint i = 0; i < layout->bar_count; i++) {
        const ProfBucket *bar = &layout->bars[i];
        calls += bar->count;
        g_assert_true(i == 0 || bar->low > bar[-1].high);
        g_assert_cmpfloat(prof_histogram_x(layout, (double)bar->low), >=, 0);
        g_assert_cmpfloat(prof_histogram_x(layout, (double)bar->high), <=, 1);
        g_assert_cmpfloat(prof_histogram_y(layout, (double)bar->count), >, 0);
        g_assert_cmpfloat(prof_histogram_y(layout, (double)bar->count), <=, 1);
    }
    g_assert_cmpuint(calls, ==, figures->count);
    g_assert_cmpuint(layout->duration_tick_count, >=, 2);
    for (guint i = 1; i < layout->duration_tick_count; i++)
        g_assert_cmpstr(layout->duration_ticks[i].label.text, !=,
                        layout->duration_ticks[i - 1].label.text);
}

static void test_a_tight_distribution_keeps_its_shape_beside_an_outlier(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    ProfFigures figures = {0};
    for (int i = 0; i < 2000; i++)
        add_call(&figures,
                 100000 + g_rand_int_range(random, 0, 3000) + g_rand_int_range(random, 0, 3000),
                 PROF_PRECISION_FINE);
    add_call(&figures, 5000000000, PROF_PRECISION_FINE);

    for (int logarithmic = 0; logarithmic < 2; logarithmic++) {
        ProfHistogramLayout layout;
        prof_histogram_lay_out(&layout, &figures, NULL, PROF_SCALE_TIME, logarithmic, 48, 6);
        assert_sound(&layout, &figures);
        g_assert_cmpuint(layout.bar_count, >=, 20);
        g_assert_cmpuint(layout.above.count, ==, 1);
        g_assert_cmpuint(layout.above.high, ==, 5000000000);
        g_assert_cmpstr(layout.unit, ==, "µs");
        g_assert_cmpuint(layout.bars[layout.bar_count / 2].count, >, 4 * layout.bars[0].count);
    }
    prof_figures_clear(&figures);
}

static void test_any_distribution_gets_a_sound_histogram(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 2000; round++) {
        ProfFigures figures = {0};
        double least = g_rand_double_range(random, -1, 40),
               spread = exp2(g_rand_double_range(random, -9, 4.2));
        for (int calls = g_rand_int_range(random, 1, 60); calls > 0; calls--)
            add_call(&figures, (uint64_t)exp2(least + g_rand_double_range(random, 0, spread)),
                     round % 2 ? PROF_PRECISION_ZONE : PROF_PRECISION_FINE);
        ProfHistogramLayout layout;
        prof_histogram_lay_out(&layout, &figures, NULL, PROF_SCALE_TIME, g_rand_boolean(random),
                               g_rand_int_range(random, 0, 300), g_rand_int_range(random, 0, 30));
        assert_sound(&layout, &figures);
        prof_figures_clear(&figures);
    }
}

typedef struct {
    ProfViewNodes *view_nodes;
    ProfViewModel model;
} Model;

static void clear_reading(ProfViewModel *model)
{
    g_clear_pointer(&model->bindings, g_array_unref);
    prof_tree_unref(model->by_caller);
    prof_tree_unref(model->by_name);
    prof_tree_unref(model->by_path);
}

static void model_clear(Model *model)
{
    prof_view_nodes_free(model->view_nodes);
    clear_reading(&model->model);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Model, model_clear)

/* From such as "main/a=10 main/a/b=4": one call on each path, of that many ns. */
static void model_show(Model *model, const char *calls)
{
    const ProfViewPaths *paths = &model->view_nodes->paths;
    ProfTree *tree = prof_tree_new(paths->by_path);
    g_auto(GStrv) entries = g_strsplit(calls, " ", -1);
    for (GStrv entry = entries; *entry; entry++) {
        g_auto(GStrv) names = g_strsplit_set(*entry, "/=", -1);
        ProfNode *node = prof_tree_child(tree, tree->top, PROF_KIND_THREAD, names[0]);
        GStrv name = names + 1;
        for (; name[1]; name++)
            node =
                prof_tree_child(tree, node, **name == '~' ? PROF_KIND_SPAN : PROF_KIND_ZONE, *name);
        add_call(&prof_node_edit_data(node)->figures, g_ascii_strtoull(*name, NULL, 10),
                 PROF_PRECISION_ZONE);
    }
    prof_node_add_up(tree->top);
    clear_reading(&model->model);
    static ProfTimedSnapshot running;
    model->model = (ProfViewModel){.whole = &running,
                                   .by_path = tree,
                                   .by_name = prof_merge_by_name(tree, paths->by_name),
                                   .by_caller = invert_fully(tree, paths->by_caller)};
    prof_view_nodes_bind(model->view_nodes, &model->model);
    prof_view_nodes_update(model->view_nodes, &model->model);
}

static void assert_boxes(ProfFlameLayout *layout, const Model *model, ProfViewNode *zoom,
                         const char *expected)
{
    prof_flame_layout_update(layout, model->view_nodes, zoom, NULL);
    g_autoptr(GString) boxes = g_string_new(NULL);
    for (guint i = 0; i < layout->boxes->len; i++) {
        const ProfFlameBox *box = &g_array_index(layout->boxes, ProfFlameBox, i);
        g_string_append_printf(boxes, "%s%s@%g:%g+%g", i ? " " : "", box->view_node->name, box->y,
                               box->x, box->width);
    }
    g_assert_cmpstr(boxes->str, ==, expected);
}

static void test_flame_boxes_keep_their_order_and_zoom(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    ProfFlameLayout *layout = prof_flame_layout_new();
    model_show(&model, "t/a=75 t/b=25 t/b/c=5 t/b/~span=999 u/d=1");
    assert_boxes(layout, &model, NULL,
                 "t@0:0+1 a@1:0+0.75 b@1:0.75+0.25 c@2:0.75+0.05 u@3.5:0+1 d@4.5:0+1");
    ProfViewNode *b = prof_flame_layout_box_at(layout, 0.8, 1.5)->view_node;
    g_assert_null(prof_flame_layout_box_at(layout, 0.5, 2.5));
    const ProfFlameBox *box = prof_flame_layout_box_of(layout, b);
    g_assert_cmpstr(prof_flame_layout_neighbour(layout, box, -1, 0)->view_node->name, ==, "a");
    g_assert_cmpstr(prof_flame_layout_neighbour(layout, box, 0, 1)->view_node->name, ==, "c");

    /* Now b is larger and comes first in the data, and c has become too narrow to see. */
    model_show(&model, "u/d=1 t/b=90000 t/b/c=9 t/a=10000");
    assert_boxes(layout, &model, NULL, "t@0:0+1 a@1:0+0.1 b@1:0.1+0.9 u@3.5:0+1 d@4.5:0+1");
    model_show(&model, "t/b=10 t/b/c=5 t/a=10");
    assert_boxes(layout, &model, b, "t@0:0+1 b@1:0+1 c@2:0+0.5");

    model_show(&model, "t/a=9988 t/x=4 t/y=4 t/z=4");
    assert_boxes(layout, &model, NULL, "t@0:0+1 a@1:0+0.9988");
    g_assert_cmpuint(layout->crowds->len, ==, 1);
    g_assert_cmpuint(g_array_index(layout->crowds, ProfFlameCrowd, 0).count, ==, 3);
    prof_flame_layout_free(layout);
}

static void assert_rows(const Model *model, ProfTableOrder order, const char *expected)
{
    g_autoptr(GPtrArray) rows = prof_table_rows(model->view_nodes, &order, NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < rows->len; i++)
        g_string_append(names, ((ProfViewNode *)rows->pdata[i])->name);
    g_assert_cmpstr(names->str, ==, expected);
}

static void test_rows_sort_within_their_parent_and_can_hold(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    ProfTableOrder by_total = {.column = PROF_COLUMN_TOTAL, .descending = TRUE};
    model_show(&model, "T/b=20 T/a=30 T/a/y=1 T/a/x=27 U/b=90");
    assert_rows(&model, (ProfTableOrder){.column = PROF_COLUMN_SELF, .descending = TRUE},
                "TbaxyUb");
    assert_rows(&model, (ProfTableOrder){.column = PROF_COLUMN_NAME, .shape = PROF_TABLE_BY_NAME},
                "abxy");
    assert_rows(&model, (ProfTableOrder){.column = PROF_COLUMN_MIN, .shape = PROF_TABLE_BY_NAME},
                "ybxa");
    assert_rows(&model, by_total, "TaxybUb");

    model_show(&model, "T/b=50 T/a=30 T/a/y=1 T/a/x=27 T/c=99 U/b=90");
    by_total.hold = TRUE;
    assert_rows(&model, by_total, "TaxybcUb");
    by_total.hold = FALSE;
    ProfViewNode *thread = model.view_nodes->by_path->children->pdata[0];
    ((ProfViewNode *)thread->children->pdata[1])->expanded = FALSE;
    assert_rows(&model, by_total, "TcbaUb");
}

static void test_a_search_keeps_the_way_to_each_match(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    ProfSearch search = {0};
    ProfTableOrder order = {.column = PROF_COLUMN_NAME, .search = &search};
    model_show(&model, "T/a=30 T/a/Été=9 T/a/Été/y=1 T/b=20 T/b/x=1 U/c=9");
    ((ProfViewNode *)model.view_nodes->by_path->children->pdata[0])->expanded = FALSE;
    prof_search_set(&search, " éT");
    assert_rows(&model, order, "TaÉté");
    model_show(&model, "T/a=30 T/a/Été=9 U/c=9 U/c/été=1");
    assert_rows(&model, order, "TaÉtéUcété");
    order.shape = PROF_TABLE_BY_NAME;
    assert_rows(&model, order, "Étéété");
    prof_search_set(&search, NULL);
    assert_rows(&model, order, "acÉtéété");
}

static void test_rows_past_the_limit_are_counted_and_the_selection_stays(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    g_autoptr(GString) calls = g_string_new("T/least=1");
    for (int i = 0; i < 4500; i++)
        g_string_append_printf(calls, " T/%d=%d", i, 2 + i * 7919 % 4500);
    model_show(&model, calls->str);
    const ProfViewNode *thread = model.view_nodes->by_path->children->pdata[0];
    ProfTableOrder order = {
        .column = PROF_COLUMN_TOTAL, .descending = TRUE, .kept = thread->children->pdata[0]};
    guint left_out;
    g_autoptr(GPtrArray) rows = prof_table_rows(model.view_nodes, &order, &left_out);
    g_assert_cmpuint(left_out, ==, 4500 - PROF_MAX_SIBLING_ROWS);
    for (guint i = 1; i <= PROF_MAX_SIBLING_ROWS; i++)
        g_assert_cmpuint(((ProfViewNode *)rows->pdata[i])->node->time, ==, 4502 - i);
    g_assert_true(rows->pdata[rows->len - 1] == order.kept);
}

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

static void test_copied_rows_are_plain_numbers_and_harmless_names(void)
{
    g_auto(Model) model = {.view_nodes = prof_view_nodes_new()};
    model_show(&model, "T/@SUM(1)=1500 T/a\tb=500");
    g_autoptr(GPtrArray) rows = prof_table_rows(model.view_nodes, &(ProfTableOrder){0}, NULL);
    g_autofree char *text = prof_table_rows_as_text(
        (ProfViewNode **)rows->pdata, rows->len,
        1U << PROF_COLUMN_CALLS | 1U << PROF_COLUMN_TOTAL | 1U << PROF_COLUMN_SHARE);
    g_assert_cmpstr(text, ==,
                    "Name\tCalls\tTotal (ns)\tShare (%)\nT\t\t2000\t100\n"
                    "'@SUM(1)\t1\t1500\t75\na\\x09b\t1\t500\t25\n");
}

static void test_durations_get_three_digits_and_a_unit(void)
{
    g_assert_cmpstr(prof_format_duration(0).text, ==, "0 ns");
    g_assert_cmpstr(prof_format_duration(999).text, ==, "999 ns");
    g_assert_cmpstr(prof_format_duration(52340).text, ==, "52.3 µs");
    g_assert_cmpstr(prof_format_duration(999700).text, ==, "1.00 ms");
    g_assert_cmpstr(prof_format_duration(3.6e12).text, ==, "3600 s");
    g_assert_cmpstr(prof_format_elapsed(3725000000000).text, ==, "1 h 2 min");
}

static void test_the_time_window_zooms_about_its_anchor_and_stays_near_the_run(void)
{
    const int64_t second = 1000000000;
    ProfTimeWindow window;
    prof_time_window_init(&window);
    prof_time_window_update(&window, (ProfInterval){0, 10 * second}, FALSE);
    g_assert_true(window.interval.from == 9 * second && window.interval.to == 10 * second);

    prof_time_window_zoom(&window, 0.5, 0.25);
    prof_time_window_update(&window, (ProfInterval){0, 20 * second}, FALSE);
    g_assert_cmpint(window.interval.from, ==, 9 * second + second / 8);
    g_assert_cmpint(window.interval.to - window.interval.from, ==, second / 2);

    for (int i = 0; i < 100; i++)
        prof_time_window_pan(&window, -1);
    g_assert_cmpint(window.interval.to, >, 0);
    for (int i = 0; i < 100; i++)
        prof_time_window_pan(&window, 1);
    g_assert_true(window.follows && window.interval.to == 20 * second);

    prof_time_window_zoom(&window, 1e-30, 0.5);
    g_assert_cmpint(window.interval.to, >, window.interval.from);
    prof_time_window_zoom(&window, 1e30, 0.5);
    g_assert_cmpint(window.interval.to - window.interval.from, ==, 30 * second);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/layout/a-tight-distribution-keeps-its-shape-beside-an-outlier",
             test_a_tight_distribution_keeps_its_shape_beside_an_outlier);
    test_add("/layout/any-distribution-gets-a-sound-histogram",
             test_any_distribution_gets_a_sound_histogram);
    test_add("/layout/flame-boxes-keep-their-order-and-zoom",
             test_flame_boxes_keep_their_order_and_zoom);
    test_add("/layout/rows-sort-within-their-parent-and-can-hold",
             test_rows_sort_within_their_parent_and_can_hold);
    test_add("/layout/durations-get-three-digits-and-a-unit",
             test_durations_get_three_digits_and_a_unit);
    test_add("/layout/time-window",
             test_the_time_window_zooms_about_its_anchor_and_stays_near_the_run);
    test_add("/layout/search", test_a_search_keeps_the_way_to_each_match);
    test_add("/layout/row-limit", test_rows_past_the_limit_are_counted_and_the_selection_stays);
    test_add("/layout/callers", test_the_inverted_tree_splits_a_name_by_its_callers);
    test_add("/layout/baseline", test_a_baseline_matches_by_path);
    test_add("/layout/copied-rows", test_copied_rows_are_plain_numbers_and_harmless_names);
    return g_test_run();
}

#include "core/layout/histogram-layout.h"
#include "core/view/later-calls.h"
#include "support/calls.h"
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

static void test_calls_that_span_decades_get_logarithmic_axes(void)
{
    for (uint64_t factor = 10; factor <= 1000; factor *= 100) {
        ProfFigures figures = {0};
        for (int i = 0; i < 100; i++)
            add_call(&figures, i % 2 ? 1000 : 1000 * factor, PROF_PRECISION_FINE);
        ProfHistogramLayout layout;
        prof_histogram_lay_out(&layout, &figures, NULL, PROF_SCALE_TIME, FALSE, 48, 6);
        g_assert_cmpint(layout.logarithmic, ==, factor == 1000);
        prof_figures_clear(&figures);
    }
}

static void test_each_variants_first_call_can_be_left_out(void)
{
    ProfTree *tree = prof_tree_new(NULL);
    ProfNode *kernel = prof_tree_child(
        tree, prof_tree_child(tree, tree->top, PROF_KIND_DEVICE, "GPU"), PROF_KIND_KERNEL, "k");
    for (int i = 0; i < 2; i++) {
        ProfNode *variant = prof_tree_child(tree, kernel, PROF_KIND_VARIANT, i ? "a" : "b");
        ProfFigures *figures = &prof_node_edit_data(variant)->figures;
        for (int call = 0; call < 4; call++)
            add_call(figures, call ? 100 : 90000, PROF_PRECISION_FINE);
        figures->first = 90000;
        figures->has_first = true;
        g_assert_true(prof_node_merge(kernel, variant));
    }
    ProfFigures later = prof_later_calls_of(kernel);
    g_assert_true(later.count == 6 && later.total == 600 && later.max == 100 && later.rough_max);
    g_assert_cmpuint(prof_bucket_list_sum(later.buckets), ==, 6);
    prof_figures_clear(&later);
    prof_tree_unref(tree);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/histogram-layout/outlier",
             test_a_tight_distribution_keeps_its_shape_beside_an_outlier);
    test_add("/histogram-layout/any-distribution", test_any_distribution_gets_a_sound_histogram);
    test_add("/histogram-layout/decades", test_calls_that_span_decades_get_logarithmic_axes);
    test_add("/histogram-layout/first-calls", test_each_variants_first_call_can_be_left_out);
    return g_test_run();
}

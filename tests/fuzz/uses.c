#include "fuzz/uses.h"

#include "core/diff/judge.h"
#include "core/formats/export.h"
#include "core/history/calls.h"
#include "core/layout/flame-layout.h"
#include "core/layout/histogram-layout.h"
#include "core/layout/table-rows.h"
#include "core/layout/waits-layout.h"
#include "core/view/view-builder.h"

static void check_node(const ProfNode *node)
{
    g_assert_true(g_utf8_validate(node->name, -1, NULL));
    for (ProfStatistic each = 0; each < PROF_STAT_COUNT; each++)
        prof_figure_text(node, each);
    if (node->figures->count == 0)
        return;
    double min = prof_statistic(node, PROF_STAT_MIN), max = prof_statistic(node, PROF_STAT_MAX);
    double mean = prof_statistic(node, PROF_STAT_MEAN);
    g_assert_true(node->figures->imported || !(min > mean || mean > max));
    for (int is_log = 0; is_log < 2 && prof_bucket_list_length(node->figures->buckets) > 0;
         is_log++) {
        ProfHistogramLayout layout;
        prof_histogram_lay_out(&layout, node->figures, NULL,
                               prof_scale_of(prof_node_tree(node)->unit), is_log, 60, 8);
    }
}

static void lay_out(const ProfViewModel *model, ProfViewNodes *view_nodes, ProfHistory *history)
{
    prof_view_nodes_update(view_nodes, model);
    ProfFlameLayout *flame = prof_flame_layout_new();
    flame->has_one_scale = TRUE;
    prof_flame_layout_update(flame, view_nodes, NULL, NULL);
    prof_flame_layout_free(flame);
    for (ProfTableShape shape = 0; shape <= PROF_TABLE_CALLERS; shape++)
        g_ptr_array_unref(prof_table_rows(
            view_nodes, &(ProfTableOrder){.shape = shape, .column = PROF_COLUMN_MEAN}, NULL));
    for (guint i = 0; i < model->bindings->len; i++) {
        static ProfCall calls[PROF_LATEST_CALLS];
        const ProfNode *node = g_array_index(model->bindings, ProfBinding, i).node;
        check_node(node);
        prof_calls_get_latest(history, node, PROF_ALL_TIME, calls);
        if (prof_calls_find_max(history, node, model->whole->snapshot, PROF_ALL_TIME, calls))
            prof_calls_find_enqueuer(history, calls, calls + 1);
    }
}

static void lay_out_timeline(ProfHistory *history)
{
    ProfTimeScale scale = {prof_history_get_extent(history), 100};
    g_autoptr(ProfLaneOrder) order = prof_lane_order_new();
    g_autoptr(GArray) bands = prof_timeline_list_bands(history, order, PROF_ALL_TIME, NULL);
    for (guint i = 0; i < bands->len; i++) {
        const ProfBand *band = &g_array_index(bands, ProfBand, i);
        if (band->kind == PROF_BAND_WAITS) {
            g_array_unref(prof_waits_lay_out(history, band->lane, &scale));
            g_array_unref(prof_waits_list_known(history, band->lane));
        } else if (band->row) {
            g_array_unref(prof_timeline_lay_out_row(history, band->row, &scale,
                                                    &(ProfSearch){(char *)"a", 1}));
        } else {
            prof_lane_measure_busy(band->lane, scale.interval);
        }
    }
}

static void write_out(const ProfSnapshot *snapshot, ProfHistory *history)
{
    static const char *const formats[] = {"csv", "tree", "table", "folded", "trace", "prof"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *text = NULL;
        size_t length;
        FILE *out = open_memstream(&text, &length);
        ProfExport what = {.snapshot = snapshot, .history = history};
        g_assert_cmpint(prof_format_by_name(formats[i], NULL)->write(out, &what), ==, 0);
        fclose(out);
        if (g_str_equal(formats[i], "prof"))
            continue;
        g_assert_true(g_utf8_validate_len(text, length, NULL));
        g_assert_true(g_str_equal(formats[i], "csv") || !strpbrk(text, "\033\r"));
    }
}

static void compare_with_itself(const ProfSnapshot *snapshot, size_t seed)
{
    g_autoptr(ProfDiff) diff =
        prof_diff_new((ProfDiffRule){.figures = seed % PROF_FIGURE_BIT(TIME)});
    prof_diff_add_run(diff, PROF_SIDE_BASE, snapshot);
    prof_diff_add_run(diff, PROF_SIDE_NEW, snapshot);
    g_autoptr(GPtrArray) changes = prof_diff_judge(diff, NULL);
    for (guint i = 0; changes && i < changes->len; i++)
        g_assert_cmpint(((ProfChange *)changes->pdata[i])->verdict, ==, PROF_VERDICT_SAME);
}

void use_everywhere(ProfTimedSnapshot *timed, ProfHistory *history, size_t seed)
{
    lay_out_timeline(history);
    write_out(timed->snapshot, history);
    compare_with_itself(timed->snapshot, seed);
    ProfViewNodes *view_nodes = prof_view_nodes_new();
    g_autoptr(ProfViewBuilder) builder = prof_view_builder_new(history, view_nodes);
    g_autoptr(ProfViewModel) model = prof_view_builder_build(builder, timed, &(ProfViewOptions){0});
    lay_out(model, view_nodes, history);

    /* The seed picks one of the other ways to see it. */
    g_autoptr(ProfJob) job = prof_job_new("");
    size_t choice = seed % (model->metrics.count + 1);
    ProfViewOptions options = {
        .range = seed / 3 % (PROF_RANGE_DRAGGED + 1),
        .mark = timed,
        .dragged = {0, MAX(timed->covers.to / 2, 1)},
        .summing = job,
        .metric = choice ? (char *)model->metrics.first_of_each[choice - 1]->name : NULL,
        .has_threads_apart = TRUE,
        .has_callers = TRUE,
        .baseline = timed};
    g_autoptr(ProfViewModel) other = prof_view_builder_build(builder, timed, &options);
    lay_out(other, view_nodes, history);
    prof_view_nodes_free(view_nodes);
}

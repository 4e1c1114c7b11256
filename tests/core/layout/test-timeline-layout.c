/* The timeline's bands and boxes, of a made-up history. */
#include "core/layout/timeline-layout.h"
#include "support/program.h"

#include <math.h>

static ProfSeries *add_series(ProfHistory *history, ProfKind kind, const char *name,
                              ProfSeries *parent)
{
    ProfOrigin origin = {0, (history->series->len + 1) * PROF_NODE_ALIGNMENT};
    prof_history_obtain_run(history, 0);
    return prof_history_add_series(history, origin, kind, name, parent);
}

static ProfRow *add_event(ProfHistory *history, const ProfSeries *series, int64_t begin, int64_t ns)
{
    ProfRow *row = series->kind == PROF_KIND_ZONE
                       ? prof_lane_obtain_row(series->lane, PROF_ROW_ZONES, 0, series->depth - 1)
                       : prof_lane_obtain_vacant_row(series->lane, PROF_ROW_SPANS, 0,
                                                     (ProfInterval){begin, begin + ns});
    prof_history_add_call(history, row,
                          (ProfRowEvent){.end = begin + ns, .ns = ns, .series = series->number},
                          NULL, 0);
    return row;
}

static GArray *lay_out(ProfHistory *history, const ProfRow *row, int64_t until, double width)
{
    return prof_timeline_lay_out_row(history, row, &(ProfTimeScale){{0, until}, width},
                                     &(ProfSearch){0});
}

static void test_a_merged_box_is_named_after_its_largest_total(void)
{
    g_autoptr(ProfHistory) history = prof_history_new();
    ProfSeries *thread = add_series(history, PROF_KIND_THREAD, "main", NULL),
               *rare = add_series(history, PROF_KIND_ZONE, "rare", thread),
               *often = add_series(history, PROF_KIND_ZONE, "often", thread);
    /* In each 1,000 ns, `rare` has the first and longest call, but `often` has 400 ns. */
    const int64_t until = 20000000;
    const ProfRow *row = NULL;
    for (int64_t at = 0; at < until; at += 100)
        row = at % 1000 == 0 ? add_event(history, rare, at, 95) : add_event(history, often, at, 45);
    /* From many blocks in a column, to a few events. */
    for (int width = 20; width <= 20000; width *= 10) {
        g_autoptr(GArray) boxes = lay_out(history, row, until, width);
        g_assert_cmpuint(boxes->len, ==, 1);
        const ProfTimelineBox *box = &g_array_index(boxes, ProfTimelineBox, 0);
        g_assert_cmpstr(box->series->name, ==, "often");
        g_assert_cmpfloat_with_epsilon(box->fullness, 0.5, 0.02);
    }
}

/* Such as "T0 R0 T1": a letter for each band's kind, and the number of its lane. */
static void assert_bands(ProfHistory *history, ProfLaneOrder *order, ProfInterval interval,
                         const char *expected)
{
    g_autoptr(GArray) bands = prof_timeline_list_bands(history, order, interval, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0, number = 0; i < bands->len; i++) {
        const ProfBand *band = &g_array_index(bands, ProfBand, i);
        g_ptr_array_find(history->lanes, band->lane, &number);
        g_string_append_printf(text, "%s%c%u", i ? " " : "", "TQWRMG"[band->kind], number);
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_lanes_take_the_rows_in_use_and_can_be_arranged(void)
{
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfLaneOrder) order = prof_lane_order_new();
    for (int i = 0; i < 3; i++) {
        ProfSeries *outer = add_series(history, PROF_KIND_ZONE, "outer",
                                       add_series(history, PROF_KIND_THREAD, "thread", NULL));
        add_event(history, add_series(history, PROF_KIND_ZONE, "inner", outer), 100 * (int64_t)i,
                  50);
        add_event(history, outer, 0, 1000);
    }
    ProfInterval all = {0, 1000};
    assert_bands(history, order, all, "T0 R0 R0 T1 R1 R1 T2 R2 R2");
    assert_bands(history, order, (ProfInterval){90, 160}, "T0 R0 T1 R1 R1 T2 R2");
    ProfLaneState *first = order->states->pdata[0], *second = order->states->pdata[1],
                  *third = order->states->pdata[2];
    prof_lane_order_collapse(order, second, TRUE);
    prof_lane_order_move(order, first, second);
    assert_bands(history, order, all, "T1 T0 R0 R0 T2 R2 R2");
    third->is_pinned = TRUE;
    prof_lane_order_collapse(order, NULL, TRUE);
    assert_bands(history, order, all, "T2 T1 T0");
}

static void test_sixty_four_threads_start_collapsed(void)
{
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfLaneOrder) order = prof_lane_order_new();
    for (int i = 0; i < 64; i++) {
        ProfSeries *thread = add_series(history, PROF_KIND_THREAD, "thread", NULL);
        add_event(history, add_series(history, PROF_KIND_ZONE, "work", thread), 100 * (int64_t)i,
                  50);
    }
    g_autoptr(GArray) bands = prof_timeline_list_bands(history, order, PROF_ALL_TIME, NULL);
    g_assert_cmpuint(bands->len, ==, 65);
    g_assert_cmpfloat(g_array_index(bands, ProfBand, 64).y, <, 60);
    assert_bands(history, order, (ProfInterval){510, 620}, "T5 T6");
}

static void test_overlapping_spans_neither_overprint_nor_fill_the_screen(void)
{
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfLaneOrder) order = prof_lane_order_new();
    ProfSeries *span = add_series(history, PROF_KIND_SPAN, "request",
                                  add_series(history, PROF_KIND_THREAD, "main", NULL));
    const ProfRow *last = NULL;
    for (int64_t i = 0; i < 50; i++)
        last = add_event(history, span, 100 * i, 5000);
    assert_bands(history, order, PROF_ALL_TIME, "T0 R0 R0 R0 M0");
    ((ProfLaneState *)order->states->pdata[0])->shows_all_spans = TRUE;
    assert_bands(history, order, PROF_ALL_TIME, "T0 R0 R0 R0 R0 R0 R0 R0 R0");
    g_autoptr(GArray) boxes = lay_out(history, last, 10000, 1000);
    g_assert_cmpuint(boxes->len, ==, 1);
    const ProfTimelineBox *box = &g_array_index(boxes, ProfTimelineBox, 0);
    g_assert_true(box->is_merged && box->left == 70 && box->right == 990);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/timeline-layout/merged", test_a_merged_box_is_named_after_its_largest_total);
    test_add("/timeline-layout/lanes", test_lanes_take_the_rows_in_use_and_can_be_arranged);
    test_add("/timeline-layout/many-threads", test_sixty_four_threads_start_collapsed);
    test_add("/timeline-layout/spans",
             test_overlapping_spans_neither_overprint_nor_fill_the_screen);
    return g_test_run();
}

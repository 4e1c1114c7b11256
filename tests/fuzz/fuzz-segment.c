/* A segment, through the reader, every format, and all that the viewer lays out. */
#include "core/arranger.h"
#include "core/flame-layout.h"
#include "core/histogram-layout.h"
#include "core/history/calls.h"
#include "core/history/drain.h"
#include "core/source.h"
#include "core/table-rows.h"
#include "core/timeline-layout.h"
#include "fuzz/fuzz.h"
#include "snapshot/csv.h"
#include "snapshot/output-file.h"
#include "snapshot/report.h"

#include <sys/mman.h>
#include <unistd.h>

static void check_node(const ProfNode *node)
{
    g_assert_true(g_utf8_validate(node->name, -1, NULL));
    for (ProfStatistic each = 0; each < PROF_STAT_COUNT; each++)
        prof_figure_text(node, each);
    if (node->figures.count == 0)
        return;
    double min = prof_statistic(node, PROF_STAT_MIN), max = prof_statistic(node, PROF_STAT_MAX);
    double mean = prof_statistic(node, PROF_STAT_MEAN);
    g_assert_true(min <= mean && mean <= max);
    for (int is_log = 0; is_log < 2 && node->figures.bucket_count > 0; is_log++) {
        ProfHistogramLayout layout;
        prof_histogram_lay_out(&layout, &node->figures, NULL, prof_scale_of(node->unit), is_log, 60,
                               8);
    }
}

static void lay_out(const ProfReading *reading, ProfItems *items, ProfHistory *history)
{
    prof_items_update(items, reading);
    ProfFlameLayout *flame = prof_flame_layout_new();
    prof_flame_layout_update(flame, items, NULL, NULL);
    prof_flame_layout_free(flame);
    for (ProfTableShape shape = 0; shape <= PROF_TABLE_CALLERS; shape++)
        g_ptr_array_unref(prof_table_rows(
            items, &(ProfTableOrder){.shape = shape, .column = PROF_COLUMN_MEAN}, NULL));
    for (guint i = 0; i < reading->bindings->len; i++) {
        static ProfCall calls[PROF_LATEST_CALLS];
        const ProfNode *node = g_array_index(reading->bindings, ProfBinding, i).node;
        check_node(node);
        prof_calls_get_latest(history, node, PROF_ALL_TIME, calls);
        if (prof_calls_find_max(history, node, reading->whole->snapshot, PROF_ALL_TIME, calls))
            prof_calls_find_enqueuer(history, calls, calls + 1);
    }
}

static void lay_out_timeline(ProfHistory *history)
{
    ProfTimeScale scale = {prof_history_get_extent(history), 100};
    g_autoptr(GArray) bands = prof_timeline_list_bands(history);
    for (guint i = 0; i < bands->len; i++) {
        const ProfBand *band = &g_array_index(bands, ProfBand, i);
        if (band->row)
            g_array_unref(prof_timeline_lay_out_row(history, band->row, &scale,
                                                    &(ProfSearch){(char *)"a", 1}));
        else
            prof_lane_measure_busy(band->lane, scale.stretch);
    }
}

static void write_out(const ProfSnapshot *snapshot)
{
    static const ProfWriteFunc formats[] = {prof_csv_write, prof_report_write_tree,
                                            prof_report_write_table};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *text = NULL;
        size_t length;
        FILE *out = open_memstream(&text, &length);
        g_assert_cmpint(formats[i](out, snapshot), ==, 0);
        fclose(out);
        g_assert_true(g_utf8_validate_len(text, length, NULL));
        g_assert_true(formats[i] == prof_csv_write || !strpbrk(text, "\033\r"));
    }
}

static void use(ProfSegmentView *view)
{
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfDrain) drain =
        prof_drain_new(history, 0, view, prof_segment_view_header(view)->start_unix_ns);
    prof_drain_finish(drain);
    lay_out_timeline(history);

    g_autoptr(ProfTake) take = prof_take_read(&view, 1, TRUE, NULL);
    write_out(take->snapshot);
    ProfItems *items = prof_items_new();
    g_autoptr(ProfArranger) arranger = prof_arranger_new(history, items);
    g_autoptr(ProfReading) reading = prof_arranger_arrange(arranger, take, &(ProfLens){0});
    lay_out(reading, items, history);

    /* The size picks one of the other ways to see it. */
    g_autoptr(ProfJob) job = prof_job_new("");
    size_t choice = view->size % (reading->metrics.count + 1);
    ProfLens lens = {.range = view->size / 3 % (PROF_RANGE_DRAGGED + 1),
                     .mark = take,
                     .dragged = {0, MAX(take->covers.to / 2, 1)},
                     .summing = job,
                     .metric =
                         choice ? (char *)reading->metrics.first_of_each[choice - 1]->name : NULL,
                     .has_threads_apart = TRUE,
                     .has_callers = TRUE,
                     .baseline = take};
    g_autoptr(ProfReading) other = prof_arranger_arrange(arranger, take, &lens);
    lay_out(other, items, history);
    prof_items_free(items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("segment", 0);
    g_assert_cmpint(write(fd, data, size), ==, size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    g_auto(ProfSegmentView) mapped;
    if (prof_source_open_segment(&mapped, path, NULL)) {
        /* ASan knows where a heap block ends, but not where a file does. */
        ProfSegmentView view = mapped;
        void *copy = NULL;
        g_assert_cmpint(posix_memalign(&copy, PROF_NODE_ALIGNMENT, mapped.size), ==, 0);
        view.base = memcpy(copy, data, mapped.size);
        use(&view);
        free(copy);
    }
    close(fd);
    return 0;
}

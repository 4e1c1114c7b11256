/* A segment, through the reader, every format, and all that the viewer lays out. */
#include "core/flame-layout.h"
#include "core/histogram-layout.h"
#include "core/latest-calls.h"
#include "core/source.h"
#include "core/table-rows.h"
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
        prof_histogram_lay_out(&layout, &node->figures, prof_scale_of(node->unit), is_log, 60, 8);
    }
}

static void lay_out(const ProfReading *reading, ProfItems *items, ProfLatestCalls *latest)
{
    prof_items_update(items, reading);
    ProfFlameLayout *flame = prof_flame_layout_new();
    prof_flame_layout_update(flame, items, NULL);
    prof_flame_layout_free(flame);
    prof_items_find_hottest(items);
    for (int by_name = 0; by_name < 2; by_name++) {
        g_ptr_array_unref(prof_table_rows(
            items, &(ProfTableOrder){.by_name = by_name, .column = PROF_COLUMN_MEAN}));
        const ProfTree *tree = by_name ? reading->by_name : reading->by_path;
        for (const ProfNode *node = tree->top->first_child; node; node = prof_node_next(node)) {
            static ProfCall calls[PROF_LATEST_CALLS];
            check_node(node);
            prof_latest_calls_get(latest, node, reading->snapshot, calls);
        }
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
    ProfLatestCalls *latest = prof_latest_calls_new();
    prof_latest_calls_drain(latest, 0, view);
    g_autoptr(ProfReading) reading = prof_reading_take(&view, 1, TRUE);
    write_out(reading->snapshot);
    ProfItems *items = prof_items_new();
    lay_out(reading, items, latest);
    size_t count = reading->metrics.count;
    g_autoptr(ProfReading) other = prof_reading_for_metric(
        reading, count ? reading->metrics.first_of_each[view->size % count]->name : NULL);
    lay_out(other, items, latest);
    prof_items_free(items);
    prof_latest_calls_free(latest);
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

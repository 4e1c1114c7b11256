/* A CSV file, through the importer, and as a baseline for itself. */
#include "core/columns.h"
#include "core/import/csv-import.h"
#include "core/reading.h"
#include "fuzz/fuzz.h"

static void check_tree(const ProfTree *tree)
{
    for (const ProfNode *node = tree->top->first_child; node; node = prof_node_next(node)) {
        g_assert_true(g_utf8_validate(node->name, -1, NULL));
        for (ProfStatistic each = 0; each < PROF_STAT_COUNT; each++)
            prof_figure_text(node, each);
        g_assert_true(node->figures.min <= node->figures.max);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    ProfSnapshot *snapshot = prof_csv_import_text((const char *)data, size, NULL, &error);
    if (!snapshot) {
        g_assert_true(g_utf8_validate(error->message, -1, NULL));
        return 0;
    }
    g_autoptr(ProfTake) take = prof_take_new(snapshot, (ProfStretch){0, 0});
    ProfLens lens = {.has_threads_apart = size % 2 == 1, .has_callers = TRUE};
    g_autoptr(ProfReading) baseline = prof_reading_new(take, take, &lens, NULL);
    g_autoptr(ProfReading) reading = prof_reading_new(take, take, &lens, baseline);
    g_assert_true(reading->new_paths == 0 && reading->gone_paths == 0);
    check_tree(reading->by_path);
    check_tree(reading->by_name);
    check_tree(reading->by_caller);
    return 0;
}

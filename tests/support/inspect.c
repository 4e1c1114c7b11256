#include "support/inspect.h"

#include "core/formats/export.h"
#include "core/view/callers.h"
#include "snapshot/output/wording.h"

#include <csv.h>
#include <inttypes.h>

const ProfNode *node_at(const ProfTree *tree, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    const ProfNode *node = tree->top;
    for (GStrv name = names; *name; name++) {
        node = node->first_child;
        while (node && !g_str_equal(node->name, *name))
            node = node->next_sibling;
        if (!node)
            g_error("There is no “%s” in “%s”", *name, path);
    }
    return node;
}

static gboolean is_minor_call(const ProfNode *node)
{
    return node->kind == PROF_KIND_ZONE &&
           g_regex_match_simple("^cl(Create|Release|Get|Flush|SVM)| \\(enqueue\\)$", node->name, 0,
                                0);
}

static gboolean is_in_outline(const ProfNode *node)
{
    if (node->kind != PROF_KIND_THREAD && node->kind != PROF_KIND_DEVICE)
        return !prof_kind_is_tally(node->kind) && !is_minor_call(node);
    PROF_FOR_EACH_CHILD (child, node)
        if (is_in_outline(child))
            return TRUE;
    return !node->first_child;
}

static void append_outline(GString *text, const ProfNode *parent)
{
    size_t start = text->len;
    PROF_FOR_EACH_CHILD (node, parent) {
        if (!is_in_outline(node))
            continue;
        if (text->len > start)
            g_string_append_c(text, ' ');
        g_string_append(text, node->kind == PROF_KIND_DEVICE ? "device" : node->name);
        if (prof_node_has_calls(node))
            g_string_append_printf(text, ":%" PRIu64 "%s", node->figures->count,
                                   node->figures->open_calls ? "+" : "");
        if (node->first_child && node->kind != PROF_KIND_KERNEL) {
            size_t inside = g_string_append_c(text, '(')->len;
            append_outline(text, node);
            if (text->len > inside)
                g_string_append_c(text, ')');
            else
                g_string_truncate(text, inside - 1);
        }
    }
}

void assert_outline(const ProfTree *tree, const char *expected)
{
    g_autoptr(GString) outline = g_string_new(NULL);
    append_outline(outline, tree->top);
    g_assert_cmpstr(outline->str, ==, expected);
}

void assert_merged_outline(const ProfSnapshot *snapshot, const char *expected)
{
    g_autoptr(ProfTree) tree = prof_merge_by_path(snapshot, NULL);
    assert_outline(tree, expected);
}

void assert_losses(const ProfSnapshot *snapshot, const char *expected)
{
    g_autoptr(GString) losses = g_string_new(NULL);
    for (size_t i = 0; i < snapshot->runs->loss_count; i++) {
        const ProfLoss *loss = &snapshot->runs->losses[i];
        g_string_append_printf(losses, "%s%" PRIu64 " %s%s%s", i ? "; " : "", loss->count,
                               prof_loss_cause_name(loss->cause), loss->name ? ": " : "",
                               loss->name ? loss->name : "");
    }
    g_assert_cmpstr(losses->str, ==, expected);
}

void assert_consistent(const ProfSnapshot *snapshot)
{
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node)) {
        const ProfFigures *figures = node->figures;
        if (figures->count == 0)
            continue;
        g_assert_cmpfloat(figures->min, <=, prof_figures_mean(figures));
        g_assert_cmpfloat(figures->max, >=, prof_figures_mean(figures));
        g_assert_cmpuint(figures->min, <=, prof_figures_percentile(figures, 50));
        g_assert_cmpuint(figures->max, >=, prof_figures_percentile(figures, 99));
        g_assert_true(!figures->has_first ||
                      (figures->min <= figures->first && figures->first <= figures->max));
    }
}

uint64_t count_calls(const ProfTree *tree, const char *name)
{
    uint64_t count = 0;
    for (const ProfNode *node = tree->top; node; node = prof_node_next(node))
        if (name ? g_str_equal(node->name, name) && !prof_kind_is_tally(node->kind)
                 : is_in_outline(node))
            count += node->figures->count;
    return count;
}

uint64_t count_calls_now(const Program *program, const char *name)
{
    g_autoptr(ProfSnapshot) snapshot = program_read(program);
    g_autoptr(ProfTree) tree =
        name ? prof_merge_by_path(snapshot, NULL) : NULL; /* to sum variants */
    return count_calls(tree ? tree : snapshot->tracks, name);
}

uint64_t count_losses(const ProfSnapshot *snapshot, ProfLossCause cause)
{
    uint64_t count = 0;
    for (size_t i = 0; i < snapshot->runs->loss_count; i++)
        if (snapshot->runs->losses[i].cause == cause)
            count += snapshot->runs->losses[i].count;
    return count;
}

typedef struct {
    GPtrArray *header, *cells, *rows;
} Table;

static void on_cell(void *text, size_t length, void *data)
{
    g_ptr_array_add(((Table *)data)->cells, g_strndup(text ? text : "", length));
}

static void on_row(int terminator G_GNUC_UNUSED, void *data)
{
    Table *table = data;
    g_autoptr(GPtrArray) cells = table->cells;
    table->cells = g_ptr_array_new_with_free_func(g_free);
    if (!table->header) {
        table->header = g_steal_pointer(&cells);
        return;
    }
    g_assert_cmpuint(cells->len, ==, table->header->len);
    GHashTable *row = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < cells->len; i++)
        g_hash_table_insert(row, g_strdup(table->header->pdata[i]), g_strdup(cells->pdata[i]));
    g_ptr_array_add(table->rows, row);
}

static int is_never_space(unsigned char byte G_GNUC_UNUSED)
{
    return FALSE;
}

char *dup_as(const char *format, const ProfSnapshot *snapshot)
{
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    g_assert_cmpint(
        prof_format_by_name(format, NULL)->write(out, &(ProfExport){.snapshot = snapshot}), ==, 0);
    fclose(out);
    return text;
}

GPtrArray *csv_read(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    gsize length;
    g_file_get_contents(path, &text, &length, &error);
    g_assert_no_error(error);
    g_assert_true(g_utf8_validate_len(text, length, NULL));

    Table table = {NULL, g_ptr_array_new_with_free_func(g_free),
                   g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref)};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_space_func(&parser, is_never_space);
    g_assert_cmpuint(csv_parse(&parser, text, length, on_cell, on_row, &table), ==, length);
    g_assert_cmpint(csv_fini(&parser, on_cell, on_row, &table), ==, 0);
    csv_free(&parser);
    g_ptr_array_unref(table.header);
    g_ptr_array_unref(table.cells);
    return table.rows;
}

const char *csv_cell(const GPtrArray *rows, const char *name, const char *column)
{
    for (guint i = 0; i < rows->len; i++)
        if (g_str_equal(g_hash_table_lookup(rows->pdata[i], "name"), name))
            return g_hash_table_lookup(rows->pdata[i], column);
    g_error("No row is named “%s”", name);
}

void assert_cells(const GPtrArray *rows, const char *name, const char *expected)
{
    g_auto(GStrv) cells = g_strsplit(expected, " ", -1);
    for (GStrv cell = cells; *cell; cell++) {
        g_autofree char *column = g_strndup(*cell, strcspn(*cell, "="));
        g_autofree char *found = g_strdup_printf("%s=%s", column, csv_cell(rows, name, column));
        g_assert_cmpstr(found, ==, *cell);
    }
}

static gboolean has_cell(GHashTable *row, const char *column, const char *value)
{
    return g_str_equal(g_hash_table_lookup(row, column), value);
}

void assert_series(const GPtrArray *rows, const char *kind, const char *name, const char *metric,
                   const char *expected)
{
    g_autoptr(GPtrArray) matching = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++)
        if (has_cell(rows->pdata[i], "kind", kind) && has_cell(rows->pdata[i], "metric", metric))
            g_ptr_array_add(matching, rows->pdata[i]);
    assert_cells(matching, name, expected);
}

uint64_t csv_sum_of_counts(const GPtrArray *rows, const char *kind)
{
    uint64_t sum = 0;
    for (guint i = 0; i < rows->len; i++)
        if (has_cell(rows->pdata[i], "kind", kind) &&
            (has_cell(rows->pdata[i], "metric", "time") || has_cell(rows->pdata[i], "metric", "")))
            sum += g_ascii_strtoull(g_hash_table_lookup(rows->pdata[i], "count"), NULL, 10);
    return sum;
}

static void expand_below(ProfTree *expanded, ProfNode *into, const ProfNode *row)
{
    PROF_FOR_EACH_CHILD (child, row)
        expand_below(expanded, prof_tree_child(expanded, into, child->kind, child->name), child);
}

ProfTree *invert_fully(const ProfTree *by_path, ProfPathTable *paths)
{
    g_autoptr(ProfTree) by_name = prof_merge_by_name(by_path, NULL), expanded = prof_tree_new(NULL);
    for (;;) {
        g_autoptr(ProfTree) callers = prof_callers_invert(by_path, by_name, expanded, paths);
        const ProfNode *row = callers->top;
        while (row && !row->is_collapsed)
            row = prof_node_next(row);
        if (!row)
            return g_steal_pointer(&callers);
        PROF_FOR_EACH_CHILD (group, callers->top)
            expand_below(expanded, expanded->top, group);
    }
}

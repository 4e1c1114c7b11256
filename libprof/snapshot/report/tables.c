#include "snapshot/report/tables.h"

#include "snapshot/analysis/merge.h"
#include "snapshot/analysis/metrics.h"
#include "snapshot/analysis/recursion.h"
#include "snapshot/analysis/variant-labels.h"
#include "snapshot/model/thread-states.h"
#include "snapshot/report/build-options.h"
#include "snapshot/report/columns.h"
#include "snapshot/report/label.h"
#include "snapshot/text/safe-text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LINES_AROUND_ROWS 4 /* a gap, the heading, the titles, and what is left out */
#define LEAST_ROWS 3
#define NAME_GAP 3
#define MOST_FOR_A_FUNCTION 30
#define ROOM_AFTER_INDENT 26

typedef struct {
    ProfRows rows;
    ProfReportColumns columns;
} Table;

typedef struct {
    Table *all;
    size_t count;
    size_t hidden_tables, hidden_rows; /* for lack of lines */
    bool lacks_columns;
} Tables;

/* Returns (transfer full) (nullable) the tree as its rows are shown. `metric` is (nullable). The
 * nodes are numbered as in `like` (nullable), which is another such tree. */
static ProfTree *arrange(const ProfTree *by_path, const ProfMetric *metric, const ProfTree *like,
                         const ProfReportOptions *options)
{
    ProfTree *tree =
        metric ? prof_metrics_project(by_path, metric->name, metric->unit) : prof_tree_ref(by_path);
    if (!tree || (options->keeps_recursion && !options->is_flat))
        return tree;
    ProfPathTable *paths = like ? like->paths : NULL;
    ProfTree *arranged = !options->is_flat            ? prof_recursion_fold(tree)
                         : options->has_threads_apart ? prof_merge_by_name_apart(tree, paths)
                                                      : prof_merge_by_name(tree, paths);
    prof_tree_unref(tree);
    return arranged;
}

static bool is_marked(const ProfNode *node, void *unused __attribute__((unused)))
{
    const bool *mark = prof_node_scratch((ProfNode *)node, sizeof *mark);
    return mark && *mark;
}

/* A row by name has no path of its own, so it is wanted if any of its paths is. */
static bool mark_wanted_names(ProfTree *by_name, const ProfTree *by_path,
                              const ProfReportOptions *options)
{
    for (const ProfNode *node = by_path->top; (node = prof_node_next(node));) {
        const char *group =
            options->has_threads_apart ? node->root->name : prof_track_group_name(node->root);
        const ProfNode *outer = prof_tree_find(by_name, by_name->top, node->root->kind, group);
        if (node->kind == PROF_KIND_VARIANT)
            outer = prof_tree_find(by_name, outer, PROF_KIND_KERNEL, node->parent->name);
        ProfNode *named = prof_tree_find(by_name, outer, node->kind, node->name);
        bool *mark = named ? prof_node_scratch(named, sizeof *mark) : NULL;
        if (named && !mark)
            return false;
        if (mark)
            *mark |= options->is_wanted(node, options->data);
    }
    return true;
}

static bool list_tables(Tables *tables, ProfTree *tree, const ProfTree *by_path,
                        ProfReportOptions options)
{
    if (options.is_flat && options.is_wanted) {
        if (!mark_wanted_names(tree, by_path, &options))
            return false;
        options.is_wanted = is_marked;
    }
    size_t roots = 0;
    PROF_FOR_EACH_CHILD (root, tree->top)
        roots++;
    bool ok = (tables->all = calloc(2 * roots + 1, sizeof *tables->all)) != NULL;
    for (const ProfNode *root = tree->top->first_child; ok && root; root = root->next_sibling) {
        for (int is_of_counters = 0; ok && is_of_counters <= 1; is_of_counters++) {
            ProfRows *rows = &tables->all[tables->count].rows;
            ok = prof_rows_list(rows, root, is_of_counters, &options) &&
                 prof_rows_choose(rows, &options, SIZE_MAX);
            if (ok && rows->shown_count > 0)
                tables->count++;
            else
                prof_rows_clear(rows);
        }
    }
    return ok;
}

/* The lines that the tables take if each is cut to `most` rows. */
static size_t count_lines(const Tables *tables, size_t most)
{
    size_t lines = 0;
    for (const Table *table = tables->all; table < tables->all + tables->count; table++) {
        size_t rows = table->rows.shown_count < most ? table->rows.shown_count : most;
        rows = rows > table->rows.least_lines ? rows : table->rows.least_lines;
        lines += rows == 0 ? 0 : rows + LINES_AROUND_ROWS - (rows == table->rows.count);
    }
    return lines;
}

/* Counters go before any time does, and a device, whose time is often small, goes last. */
static int compare_importance(const void *a, const void *b)
{
    const ProfRows *first = &(*(Table *const *)a)->rows, *second = &(*(Table *const *)b)->rows;
    if (first->is_of_counters != second->is_of_counters)
        return first->is_of_counters ? 1 : -1;
    if (first->root->kind != second->root->kind)
        return first->root->kind == PROF_KIND_DEVICE ? -1 : 1;
    if (prof_root_whole(first->root) != prof_root_whole(second->root))
        return prof_root_whole(first->root) > prof_root_whole(second->root) ? -1 : 1;
    return (first > second) - (first < second);
}

static bool hide_small_tables(Tables *tables, size_t lines)
{
    Table **ranked = calloc(tables->count + 1, sizeof(Table *));
    if (!ranked)
        return false;
    for (size_t i = 0; i < tables->count; i++)
        ranked[i] = &tables->all[i];
    qsort(ranked, tables->count, sizeof(Table *), compare_importance);
    for (size_t i = 0, used = 0; i < tables->count; i++) {
        ProfRows *rows = &ranked[i]->rows;
        used += count_lines(&(Tables){.all = ranked[i], .count = 1}, LEAST_ROWS);
        if (i > 0 && used > lines) {
            tables->hidden_tables++;
            tables->hidden_rows += rows->count;
            prof_rows_clear(rows);
        }
    }
    free(ranked);
    return true;
}

/* Small tables are shown whole, and the large ones share the rest equally. */
static bool share_lines(Tables *tables, size_t lines, const ProfReportOptions *options)
{
    if (count_lines(tables, SIZE_MAX) <= lines)
        return true;
    bool ok = hide_small_tables(tables, lines);
    size_t most = LEAST_ROWS;
    while (most < lines && count_lines(tables, most + 1) <= lines)
        most++;
    for (Table *table = tables->all; table < tables->all + tables->count; table++)
        ok = ok &&
             (table->rows.shown_count <= most || prof_rows_choose(&table->rows, options, most));
    return ok;
}

/* A device's wait and bytes, fibers' active time, and a thread's states are shown in ways of their
 * own. */
static bool is_instrument(const ProfMetric *metric)
{
    return prof_metric_kind(metric) == PROF_METRIC_KIND_NESTED &&
           strcmp(metric->name, PROF_METRIC_ACTIVE_TIME) != 0;
}

static bool takes_instruments(const Table *table)
{
    return table->rows.shown_count > 0 && !table->rows.is_of_counters &&
           table->rows.root->kind == PROF_KIND_THREAD;
}

static void add_instrument(Tables *tables, const ProfTree *by_path, const ProfMetric *metric,
                           const ProfTree *shown, ProfPage *page)
{
    ProfTree *tree = arrange(by_path, metric, shown, page->options);
    page->has_failed |= !tree;
    for (Table *table = tables->all; tree && table < tables->all + tables->count; table++)
        if (takes_instruments(table))
            prof_columns_add_metric(&table->columns, &table->rows, tree, page);
    prof_tree_unref(tree);
}

bool prof_root_has_fibers(const ProfNode *root)
{
    PROF_FOR_EACH_CHILD (zone, root)
        if (!prof_node_tree(root)->metric && prof_node_metric(zone, PROF_METRIC_ACTIVE_TIME))
            return true;
    return false;
}

static void append_whole(char **text, const ProfNode *root, ProfPage *page)
{
    const ProfTree *tree = prof_node_tree(root);
    if (tree->metric)
        prof_page_append(page, text, ", %s", tree->metric);
    if (prof_scale_of(tree->unit) == PROF_SCALE_PLAIN && *tree->unit &&
        strcmp(tree->unit, "count") != 0)
        prof_page_append(page, text, " in %s", tree->unit);
    if (prof_node_is_per_iteration(root)) {
        prof_page_append(page, text, ": each sum is of one series in one iteration");
        return;
    }
    prof_page_append(page, text, ": shares are of %s in %s",
                     prof_statistic_text(root, PROF_STAT_TOTAL).text,
                     root->kind == PROF_KIND_DEVICE      ? "commands"
                     : root->time == 0 && root->self > 0 ? "samples"
                                                         : "zones");
    uint32_t threads = prof_node_details(root)->threads.count;
    if (threads > 1)
        prof_page_append(page, text, ", on %" PRIu32 " threads", threads);
    if (prof_root_has_fibers(root))
        prof_page_append(page, text, "; those of fibers overlap");
    if (root->time > 0 && root->self > 0)
        prof_page_append(
            page, text, "; those %s are of %s",
            page->options->is_flat ? "of functions" : "outside zones",
            prof_format_estimate(prof_format_duration((double)prof_root_whole(root))).text);
}

static void write_heading(const ProfRows *rows, ProfPage *page)
{
    const ProfNode *root = rows->root;
    char *text = NULL;
    if (root->kind == PROF_KIND_THREAD && page->options->is_flat &&
        !page->options->has_threads_apart)
        prof_page_append(page, &text, "All threads");
    else
        prof_page_append(page, &text, "%s %s", root->kind == PROF_KIND_DEVICE ? "Device" : "Thread",
                         root->name);
    if (rows->is_of_counters)
        prof_page_append(page, &text, ", counters");
    else
        append_whole(&text, root, page);
    prof_page_end_line(page);
    prof_page_wrap(page, "%s", text ? text : "");
    free(text);
}

/* The names get the room that they need, up to half of the line. */
static size_t choose_name_width(const ProfRows *rows, ProfPage *page)
{
    size_t most = page->options->width / 2, width = strlen("name (* is a leaf)");
    PROF_FOR_EACH_SHOWN_ROW (row, rows) {
        size_t needed =
            most == 0 ? 0 : 2 * (size_t)row->depth + prof_label_least_width(row->node, page);
        /* One long name deep in a library must not cost the zones their columns. */
        if (row->node->kind == PROF_KIND_FUNCTION && needed > MOST_FOR_A_FUNCTION)
            needed = MOST_FOR_A_FUNCTION;
        width = needed > width ? needed : width;
    }
    return NAME_GAP + (width < most ? width : most);
}

/* Returns the indent's width. Past the `most` that there is room for, it gives the level instead.
 */
static size_t put_indent(unsigned depth, size_t step, size_t most, FILE *out)
{
    if (depth * step <= most)
        return (size_t)fprintf(out, "%*s", (int)(depth * step), "");
    return (size_t)fprintf(out, "%*u> ", (int)most, depth + 1);
}

static void write_rows(const Table *table, ProfSaidOptions *said, size_t used, ProfPage *page)
{
    size_t room = prof_page_room_after(page, used), step = 2, index = 0;
    size_t most = room > ROOM_AFTER_INDENT + 4 ? room - ROOM_AFTER_INDENT : 4;
    PROF_FOR_EACH_SHOWN_ROW (row, &table->rows)
        if (2 * (size_t)row->depth > most &&
            2 * (size_t)row->depth + prof_label_least_width(row->node, page) > room)
            step = 1;
    PROF_FOR_EACH_SHOWN_ROW (row, &table->rows) {
        prof_columns_write_cells(&table->columns, row->node, index++, page);
        fprintf(page->out, "%*s", NAME_GAP, "");
        size_t indent = put_indent(row->depth, step, step == 1 ? most : SIZE_MAX, page->out);
        if (row->parent && row->parent->node != row->node->parent) {
            fputs("… ", page->out);
            indent += 2;
        }
        prof_label_write(row->node, said, used + indent, page);
    }
}

static const char *how_to_see_all(const ProfPage *page)
{
    return prof_report_has_filter(page->options) ? "--all with no filter shows them"
                                                 : "--all shows them";
}

static void write_remainder(const ProfRows *rows, ProfPage *page)
{
    ProfShortText count = prof_page_format_count(rows->count - rows->shown_count);
    double share = prof_rows_hidden_share(rows), samples = prof_rows_hidden_samples(rows);
    char *text = NULL;
    prof_page_append(page, &text, "  %s more", count.text);
    if (!rows->is_of_counters && !prof_node_is_per_iteration(rows->root) && !isnan(share))
        prof_page_append(page, &text, ", %.1f %%", 100 * share);
    if (!isnan(samples))
        prof_page_append(page, &text, ", with %.1f %% of the samples", 100 * samples);
    prof_page_wrap(page, "%s; %s", text ? text : "", how_to_see_all(page));
    free(text);
}

static void write_table(Tables *tables, Table *table, ProfPage *page)
{
    const ProfRows *rows = &table->rows;
    write_heading(rows, page);
    ProfSaidOptions said = {
        rows->root->kind == PROF_KIND_DEVICE ? prof_options_dup_shared(rows->root, page) : NULL,
        NULL};
    if (said.of_device)
        prof_page_finish_line(page, (size_t)fprintf(page->out, "All its kernels were built with "),
                              said.of_device);
    size_t used =
        prof_columns_fit(&table->columns, rows, page, choose_name_width(rows, page)) + NAME_GAP;
    for (size_t i = 0; i < table->columns.count; i++)
        tables->lacks_columns |= table->columns.all[i].width == 0;
    prof_columns_write_titles(&table->columns, page);
    bool has_marks = !page->options->is_flat && !page->options->has_colour &&
                     !rows->is_of_counters && (rows->root->time > 0 || rows->root->self == 0);
    fprintf(page->out, "%*s", NAME_GAP, "");
    prof_page_finish_line(page, used, has_marks ? "name (* is a leaf)" : "name");
    write_rows(table, &said, used, page);
    if (rows->shown_count < rows->count)
        write_remainder(rows, page);
    free(said.of_device);
    free(said.of_kernel);
}

static void write_all(Tables *tables, ProfPage *page)
{
    for (Table *table = tables->all; table < tables->all + tables->count; table++)
        if (table->rows.shown_count > 0)
            write_table(tables, table, page);
    if (tables->count == 0 || tables->hidden_tables > 0 ||
        (tables->lacks_columns && !page->options->is_brief))
        prof_page_end_line(page);
    if (tables->count == 0)
        prof_page_wrap(page, "No row passes the options.");
    if (tables->hidden_tables > 0)
        prof_page_wrap(page, "%s more in %zu smaller table%s; %s",
                       prof_page_format_count(tables->hidden_rows).text, tables->hidden_tables,
                       tables->hidden_tables > 1 ? "s" : "", how_to_see_all(page));
    if (tables->lacks_columns && !page->options->is_brief)
        prof_page_wrap(page, "More columns: widen the terminal, or use --all");
}

static const ProfMetric *find_metric(const ProfMetricList *metrics, const char *name)
{
    for (size_t i = 0; name && i < metrics->count; i++)
        if (strcmp(metrics->first_of_each[i]->name, name) == 0)
            return metrics->first_of_each[i];
    return NULL;
}

void prof_tables_write(const ProfTree *by_path, size_t lines, ProfPage *page)
{
    const ProfReportOptions *options = page->options;
    ProfMetricList metrics = {0};
    Tables tables = {0};
    ProfTree *tree = prof_metrics_list(&metrics, by_path)
                         ? arrange(by_path, find_metric(&metrics, options->metric), NULL, options)
                         : NULL;
    if (!tree || !prof_variants_label(tree) || !list_tables(&tables, tree, by_path, *options) ||
        !share_lines(&tables, lines, options)) {
        page->has_failed = true;
    } else if (options->metric && !tree->metric) {
        prof_page_end_line(page);
        prof_page_wrap(page, "Nothing has the metric %s.", options->metric);
    } else {
        for (Table *table = tables.all; table < tables.all + tables.count; table++)
            if (table->rows.shown_count > 0)
                prof_columns_choose(&table->columns, &table->rows, page);
        for (size_t i = 0; i < metrics.count && !options->metric; i++)
            if (is_instrument(metrics.first_of_each[i]))
                add_instrument(&tables, by_path, metrics.first_of_each[i], tree, page);
        write_all(&tables, page);
    }
    for (size_t i = 0; i < tables.count; i++) {
        prof_rows_clear(&tables.all[i].rows);
        prof_columns_clear(&tables.all[i].columns);
    }
    free(tables.all);
    prof_tree_unref(tree);
    prof_metrics_clear(&metrics);
}

#include "snapshot/report/columns.h"

#include "snapshot/output/wording.h"
#include "snapshot/text/safe-text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GAP 2
#define MAX_TITLE_WIDTH 20
#define CALLS_FOR_P999 1000
#define COLUMN PROF_STAT_BIT

/* The lowest goes first when the terminal is narrow. */
enum {
    SPARE,
    MINOR,
    USEFUL,
    USUAL,
    NOTABLE,
    SURPRISING,
    BASIC,
    ESSENTIAL,
};

static int priority_of(ProfStatistic statistic)
{
    static const int8_t priorities[PROF_STAT_COUNT] = {
        [PROF_STAT_TOTAL] = ESSENTIAL,     [PROF_STAT_CALLS] = BASIC,
        [PROF_STAT_SELF] = BASIC,          [PROF_STAT_SHARE] = BASIC,
        [PROF_STAT_LAST] = BASIC,          [PROF_STAT_MEAN] = NOTABLE,
        [PROF_STAT_CPU] = NOTABLE,         [PROF_STAT_IMBALANCE] = USUAL,
        [PROF_STAT_MAX] = USUAL,           [PROF_STAT_PER_ITEM] = USEFUL,
        [PROF_STAT_SLOWEST_RANK] = USEFUL, [PROF_STAT_P99] = USEFUL,
        [PROF_STAT_THROUGHPUT] = USEFUL,   [PROF_STAT_MIN] = MINOR,
        [PROF_STAT_WAIT] = MINOR,          [PROF_STAT_THREADS] = MINOR,
        [PROF_STAT_ITEMS] = MINOR,         [PROF_STAT_P50] = MINOR,
        [PROF_STAT_SAMPLES] = NOTABLE,     [PROF_STAT_RUNNING] = NOTABLE,
        [PROF_STAT_RUNNABLE] = NOTABLE,    [PROF_STAT_BLOCKED] = BASIC,
    };
    return priorities[statistic];
}

static ProfReportColumn *add(ProfReportColumns *columns, ProfReportColumn column, const char *title,
                             ProfPage *page)
{
    ProfReportColumn *all = reallocarray(columns->all, columns->count + 1, sizeof *all);
    columns->all = all ? all : columns->all;
    if (!all || !(column.title = strdup(title))) {
        page->has_failed = true;
        return NULL;
    }
    all[columns->count] = column;
    return &all[columns->count++];
}

/* Not tolower(), which follows the host's locale. A unit such as "GB/s" stays as it is. */
static ProfShortText title_of(const ProfRows *rows, ProfStatistic statistic)
{
    const char *title = statistic == PROF_STAT_CALLS          ? prof_count_title(rows->all->node)
                        : statistic == PROF_STAT_TRIMMED_MEAN ? "trimmed"
                                                              : prof_statistic_title(statistic);
    ProfShortText lower;
    snprintf(lower.text, sizeof lower.text, "%s", title);
    for (char *c = lower.text; *c && !strchr(title, '/'); c++)
        if (*c >= 'A' && *c <= 'Z')
            *c += 'a' - 'A';
    return lower;
}

static ProfStatistics list_candidates(const ProfRows *rows, const ProfReportOptions *options)
{
    const ProfNode *root = rows->root;
    ProfStatistics all = COLUMN(CALLS) | COLUMN(TOTAL) | COLUMN(MIN) | COLUMN(MEAN) | COLUMN(MAX);
    if (rows->is_of_counters)
        return all | COLUMN(STDDEV) | COLUMN(LAST);
    all |= COLUMN(P999) | COLUMN(FIRST) | (options->has_stddev ? COLUMN(STDDEV) : 0) |
           (options->is_flat ? COLUMN(STDDEV) | COLUMN(P50) | COLUMN(P99) : 0);
    if (prof_node_is_per_iteration(root))
        return all;
    bool is_of_time = !prof_node_tree(root)->metric;
    all |= COLUMN(SHARE) |
           (is_of_time ? COLUMN(SAMPLES) | COLUMN(RUNNING) | COLUMN(RUNNABLE) | COLUMN(BLOCKED)
                       : COLUMN(TRIMMED_MEAN)) |
           (options->has_stddev && !options->is_flat ? COLUMN(SHARE_OF_PARENT) : 0) |
           (root->kind == PROF_KIND_THREAD ? COLUMN(SELF) : COLUMN(WAIT) | COLUMN(THROUGHPUT));
    return all | prof_statistics_in_use(root, COLUMN(CPU) | COLUMN(THREADS) | COLUMN(IMBALANCE) |
                                                  COLUMN(SLOWEST_RANK) | COLUMN(PER_ITEM) |
                                                  (is_of_time ? COLUMN(ITEMS) : 0));
}

/* With few calls, p999 is only the max again, and the first call is the only one. */
static bool has_news(const ProfNode *node, ProfStatistic statistic)
{
    if (statistic == PROF_STAT_P999 || statistic == PROF_STAT_FIRST)
        return node->figures->count >= (statistic == PROF_STAT_P999 ? CALLS_FOR_P999 : 2) &&
               prof_statistic(node, statistic) > 0;
    if (statistic == PROF_STAT_CALLS && prof_kind_is_sampled(node->kind))
        return false;
    /* The three states come together. */
    if (prof_statistic_is_state(statistic))
        return !isnan(prof_statistic(node, statistic));
    if (priority_of(statistic) >= BASIC || statistic == PROF_STAT_SLOWEST_RANK)
        return true;
    return *prof_statistic_text(node, statistic).text && prof_statistic(node, statistic) != 0;
}

/* Whether rare spikes, or the first call, are much of a row that matters. */
static bool is_surprising(const ProfNode *node, ProfStatistic statistic)
{
    if ((statistic != PROF_STAT_P999 && statistic != PROF_STAT_FIRST) ||
        50 * node->time < node->root->time)
        return false;
    double value = prof_statistic(node, statistic), mean = prof_statistic(node, PROF_STAT_MEAN);
    return statistic == PROF_STAT_P999 ? value >= 100 * mean
                                       : value >= 2 * mean && 4 * value >= (double)node->time;
}

static void add_statistic(ProfReportColumns *columns, const ProfRows *rows, ProfStatistic statistic,
                          ProfPage *page)
{
    bool is_needed = page->options->is_sorted && page->options->sort == statistic;
    ProfReportColumn column = {.statistic = statistic,
                               .priority = is_needed ? ESSENTIAL : priority_of(statistic)};
    PROF_FOR_EACH_SHOWN_ROW (row, rows) {
        if (is_needed && column.priority >= NOTABLE)
            break;
        if (!has_news(row->node, statistic))
            continue;
        is_needed = true;
        column.priority = is_surprising(row->node, statistic) ? SURPRISING : column.priority;
    }
    if (is_needed)
        add(columns, column, title_of(rows, statistic).text, page);
}

/* The sums of a recursion's levels would be pooled as if each were an iteration of its own. */
static const ProfFigures *figures_of(const ProfNode *node, const char *metric)
{
    bool is_pooled = prof_node_details(node)->recursion_depth > 0 &&
                     !prof_metric_nests(prof_metric_kind_by_name(metric));
    return prof_node_tree(node)->metric || is_pooled ? NULL : prof_node_metric(node, metric);
}

static void add_iterations(ProfReportColumns *columns, const ProfRows *rows, ProfPage *page)
{
    bool is_needed = false;
    PROF_FOR_EACH_SHOWN_ROW (row, rows)
        is_needed |= figures_of(row->node, PROF_METRIC_ITERATION_TIME) != NULL;
    if (!is_needed)
        return;
    const char *sums = PROF_METRIC_ITERATION_TIME;
    add(columns, (ProfReportColumn){sums, PROF_STAT_MIN, .priority = SPARE}, "iter min", page);
    add(columns, (ProfReportColumn){sums, PROF_STAT_MEAN, .priority = USEFUL}, "iter mean", page);
    add(columns, (ProfReportColumn){sums, PROF_STAT_MAX, .priority = MINOR}, "iter max", page);
}

void prof_columns_choose(ProfReportColumns *columns, const ProfRows *rows, ProfPage *page)
{
    const ProfReportOptions *options = page->options;
    ProfStatistics candidates = list_candidates(rows, options);
    for (ProfStatistic each = 0; each < PROF_STAT_OWN_COUNT; each++)
        if (candidates >> each & 1 ||
            (options->is_sorted && options->sort == each && !rows->is_of_counters))
            add_statistic(columns, rows, each, page);
    add_iterations(columns, rows, page);
}

static bool has_cpu_column(const ProfReportColumns *columns)
{
    for (size_t i = 0; i < columns->count; i++)
        if (columns->all[i].statistic == PROF_STAT_CPU)
            return true;
    return false;
}

void prof_columns_add_metric(ProfReportColumns *columns, const ProfRows *rows, const ProfTree *tree,
                             ProfPage *page)
{
    if (strcmp(tree->metric, PROF_METRIC_CPU_TIME) == 0 && has_cpu_column(columns))
        return;
    ProfReportColumn column = {.metric = tree->metric,
                               .statistic = PROF_STAT_TOTAL,
                               .scale = prof_scale_of(tree->unit),
                               .cells = calloc(rows->shown_count, sizeof *column.cells),
                               .priority = NOTABLE};
    if (!column.cells) {
        page->has_failed = true;
        return;
    }
    ProfMetricCell *cell = column.cells;
    bool is_needed = false;
    PROF_FOR_EACH_SHOWN_ROW (row, rows) {
        const ProfNode *node = prof_tree_find_number(tree, row->node->number);
        *cell++ = node ? (ProfMetricCell){(double)node->time, node->is_partial}
                       : (ProfMetricCell){NAN, false};
        is_needed |= node && node->time > 0;
    }
    bool says_unit =
        column.scale == PROF_SCALE_PLAIN && *tree->unit && strcmp(tree->unit, "count") != 0;
    char *title = NULL;
    prof_page_append(page, &title, "%s%s%s", tree->metric, says_unit ? " in " : "",
                     says_unit ? tree->unit : "");
    bool is_added = is_needed && title && add(columns, column, title, page);
    if (!is_added)
        free(column.cells);
    free(title);
    static const ProfStatistic spread[] = {PROF_STAT_MIN, PROF_STAT_TRIMMED_MEAN, PROF_STAT_MAX};
    for (size_t i = 0; is_added && page->options->has_stddev && i < sizeof spread / sizeof *spread;
         i++)
        add(columns, (ProfReportColumn){tree->metric, spread[i], .scale = column.scale},
            title_of(rows, spread[i]).text, page);
}

static ProfShortText text_of(const ProfReportColumn *column, const ProfNode *node, size_t index)
{
    ProfShortText text = {""};
    const ProfFigures *other =
        column->metric && !column->cells ? figures_of(node, column->metric) : NULL;
    double value = other ? (double)prof_series_statistic(other, NULL, column->statistic) : NAN;
    if (node->kind == PROF_KIND_VARIANT && node->parent->first_child == node && !node->next_sibling)
        return text; /* the same as its kernel's */
    if (!column->metric)
        text = prof_statistic_text(node, column->statistic);
    else if (!isnan(value))
        text = prof_format_amount(value, column->scale);
    else if (column->cells && !isnan(column->cells[index].total))
        snprintf(text.text, sizeof text.text, "%s%.40s", column->cells[index].is_partial ? "≥" : "",
                 prof_format_amount(column->cells[index].total, column->scale).text);
    return *text.text ? text : (ProfShortText){"-"};
}

static size_t measure(const ProfReportColumn *column, const ProfRows *rows, const ProfPage *page)
{
    size_t width = prof_text_width(column->title), index = 0;
    if (page->options->width > 0 && width > MAX_TITLE_WIDTH)
        width = MAX_TITLE_WIDTH;
    /* Room for any duration, so that a table does not jump about as it is redrawn. */
    bool may_be_narrow =
        column->statistic == PROF_STAT_CALLS || column->statistic == PROF_STAT_SHARE;
    if (!may_be_narrow && width < strlen("1.23 ms"))
        width = strlen("1.23 ms");
    PROF_FOR_EACH_SHOWN_ROW (row, rows) {
        size_t cell = prof_text_width(text_of(column, row->node, index++).text);
        width = cell > width ? cell : width;
    }
    return width + GAP;
}

size_t prof_columns_fit(ProfReportColumns *columns, const ProfRows *rows, const ProfPage *page,
                        size_t name_width)
{
    size_t width = 0;
    for (size_t i = 0; i < columns->count; i++)
        width += columns->all[i].width = measure(&columns->all[i], rows, page);
    for (int priority = SPARE; priority < ESSENTIAL; priority++) {
        for (size_t i = columns->count;
             i-- > 0 && prof_page_room_after(page, width) < name_width;) {
            if (columns->all[i].priority == priority) {
                width -= columns->all[i].width;
                columns->all[i].width = 0;
            }
        }
    }
    return width;
}

static void put_cell(const ProfReportColumn *column, const char *text, ProfPage *page)
{
    size_t room = column->width - GAP, width = prof_text_width(text);
    fprintf(page->out, "%*s", (int)(column->width - (width < room ? width : room)), "");
    prof_text_write_shortened(page->out, text, room);
}

void prof_columns_write_titles(const ProfReportColumns *columns, ProfPage *page)
{
    for (size_t i = 0; i < columns->count; i++)
        if (columns->all[i].width > 0)
            put_cell(&columns->all[i], columns->all[i].title, page);
}

void prof_columns_write_cells(const ProfReportColumns *columns, const ProfNode *node, size_t index,
                              ProfPage *page)
{
    for (size_t i = 0; i < columns->count; i++)
        if (columns->all[i].width > 0)
            put_cell(&columns->all[i], text_of(&columns->all[i], node, index).text, page);
}

void prof_columns_clear(ProfReportColumns *columns)
{
    for (size_t i = 0; i < columns->count; i++) {
        free(columns->all[i].cells);
        free(columns->all[i].title);
    }
    free(columns->all);
    *columns = (ProfReportColumns){0};
}

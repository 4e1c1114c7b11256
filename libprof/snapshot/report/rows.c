#include "snapshot/report/rows.h"

#include "snapshot/analysis/variant-labels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* When a tree must be cut anyway, rows that would read 0.0 % are not worth a line. */
#define LEAST_SHARE_WHEN_CUT 0.0005

/* A function is skipped if this much of its time is in one that it calls. */
#define SHARE_PASSED_ON 0.9

/* When a tree is cut, a function needs this many times a zone's time to be shown in its place. */
#define ZONE_PREFERENCE 4

static bool is_by_figure(const ProfReportOptions *options)
{
    return options->is_sorted && options->sort != PROF_SORT_BY_NAME;
}

static double key_of(const ProfNode *node, const ProfReportOptions *options)
{
    double key = prof_statistic(node, is_by_figure(options) ? options->sort : PROF_STAT_TOTAL);
    return isnan(key) ? -INFINITY : key;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(prof_node_title(((const ProfRow *)a)->node),
                  prof_node_title(((const ProfRow *)b)->node));
}

static int compare_keys(const void *a, const void *b)
{
    double first = ((const ProfRow *)a)->key, second = ((const ProfRow *)b)->key;
    return first != second ? (first < second) - (first > second) : compare_names(a, b);
}

/* Functions have no order of first calls, so they follow the zones, largest first. */
static int compare_in_tree(const void *a, const void *b)
{
    const ProfRow *first = a, *second = b;
    bool is_sampled = prof_kind_is_sampled(first->node->kind);
    if (is_sampled != prof_kind_is_sampled(second->node->kind))
        return is_sampled ? 1 : -1;
    return is_sampled ? compare_keys(a, b)
                      : (first->place > second->place) - (first->place < second->place);
}

/* Long chains of wrappers would use up a terminal's lines before they reach the work. */
static bool only_passes_on(const ProfNode *node, const ProfReportOptions *options)
{
    if (node->parent->kind != PROF_KIND_FUNCTION || options->height == 0 ||
        prof_report_has_filter(options))
        return false;
    PROF_FOR_EACH_CHILD (child, node)
        if ((double)child->time >= SHARE_PASSED_ON * (double)node->time)
            return true;
    return false;
}

static bool passes_filters(const ProfRow *row, const ProfReportOptions *options)
{
    const ProfNode *node = row->node;
    bool is_small = node->kind != PROF_KIND_COUNTER && options->min_share > 0 &&
                    (double)node->time < options->min_share * (double)prof_node_share_base(node);
    bool is_with_kernel = node->kind == PROF_KIND_VARIANT && row->parent && row->parent->is_wanted;
    bool matches = !options->is_wanted || options->is_wanted(node, options->data) || is_with_kernel;
    return matches && !is_small && (options->depth == 0 || row->depth < options->depth);
}

static bool belongs(const ProfRows *rows, const ProfNode *node)
{
    return node->parent != rows->root || (node->kind == PROF_KIND_COUNTER) == rows->is_of_counters;
}

static size_t count_below(const ProfRows *rows, const ProfNode *node)
{
    size_t count = 0;
    PROF_FOR_EACH_CHILD (child, node)
        count += belongs(rows, child) ? 1 + count_below(rows, child) : 0;
    return count;
}

/* The children wait to be sorted at the far end of the array, below `end`. No row that is still to
 * come has a place yet, so the two ends never meet. */
static void list_children(ProfRows *rows, ProfRow *parent, ProfRow *end,
                          const ProfReportOptions *options)
{
    const ProfNode *node = parent ? parent->node : rows->root;
    ProfRow *first = end;
    PROF_FOR_EACH_CHILD (child, node)
        first -= belongs(rows, child);
    ProfRow *next = first;
    bool has_functions = false;
    ProfRow *above = parent && parent->is_skipped ? parent->parent : parent;
    PROF_FOR_EACH_CHILD (child, node) {
        if (!belongs(rows, child))
            continue;
        has_functions |= prof_kind_is_sampled(child->kind);
        *next = (ProfRow){.node = child,
                          .parent = above,
                          .key = key_of(child, options),
                          .place = (unsigned)(next - first),
                          .depth = above ? above->depth + 1 : 0};
        next++;
    }
    if (options->is_sorted || (options->is_flat && !parent && !rows->is_of_counters))
        qsort(first, (size_t)(end - first), sizeof *first,
              options->is_sorted && !is_by_figure(options) ? compare_names : compare_keys);
    else if (has_functions)
        qsort(first, (size_t)(end - first), sizeof *first, compare_in_tree);
    double most = parent ? parent->urgency : 0;
    for (next = first; next < end; next++)
        most = fmax(most, next->key);
    for (next = first; next < end; next++) {
        ProfRow *row = &rows->all[rows->count++];
        *row = *next;
        /* The fastest variant has the least time, but is the one that a tuner's user wants. */
        bool is_pinned = options->top == 0 && prof_variant_is_fastest(row->node);
        row->urgency = is_pinned ? nextafter(most, INFINITY) : row->key;
        if (prof_kind_is_sampled(row->node->kind) && !prof_report_has_filter(options) &&
            !options->is_flat)
            row->urgency /= ZONE_PREFERENCE;
        row->is_skipped = only_passes_on(row->node, options);
        row->is_wanted = !row->is_skipped && passes_filters(row, options);
        list_children(rows, row, next + 1, options);
    }
}

bool prof_rows_list(ProfRows *rows, const ProfNode *root, bool is_of_counters,
                    const ProfReportOptions *options)
{
    *rows = (ProfRows){.root = root, .is_of_counters = is_of_counters};
    size_t count = count_below(rows, root);
    if ((rows->all = calloc(count + 1, sizeof *rows->all)))
        list_children(rows, NULL, rows->all + count, options);
    return rows->all != NULL;
}

void prof_rows_clear(ProfRows *rows)
{
    free(rows->all);
    *rows = (ProfRows){0};
}

/* Of equal urgencies the outer row comes first. */
static int compare_for_choice(const void *a, const void *b)
{
    const ProfRow *first = *(ProfRow *const *)a, *second = *(ProfRow *const *)b;
    if (first->urgency != second->urgency)
        return first->urgency > second->urgency ? -1 : 1;
    return (first > second) - (first < second);
}

static size_t count_lines_for(const ProfRow *row)
{
    size_t lines = 0;
    for (; row && !row->is_shown; row = row->parent)
        lines++;
    return lines;
}

static bool is_negligible(const ProfRows *rows, const ProfRow *row,
                          const ProfReportOptions *options)
{
    return rows->shown_count > 0 && !rows->is_of_counters && !is_by_figure(options) &&
           !options->is_wanted &&
           row->urgency < LEAST_SHARE_WHEN_CUT * (double)prof_node_share_base(row->node);
}

bool prof_rows_choose(ProfRows *rows, const ProfReportOptions *options, size_t lines)
{
    ProfRow **wanted = calloc(rows->count + 1, sizeof(ProfRow *));
    if (!wanted)
        return false;
    bool is_cut = lines < rows->shown_count;
    size_t count = rows->shown_count = 0, taken = 0;
    for (ProfRow *row = rows->all; row < rows->all + rows->count; row++) {
        row->is_shown = false;
        if (row->is_wanted)
            wanted[count++] = row;
    }
    qsort(wanted, count, sizeof(ProfRow *), compare_for_choice);
    rows->least_lines = count > 0 ? count_lines_for(wanted[0]) : 0;
    for (size_t i = 0; i < count && (options->top == 0 || taken < options->top); i++) {
        if (is_cut && is_negligible(rows, wanted[i], options))
            break;
        if (i > 0 && rows->shown_count + count_lines_for(wanted[i]) > lines)
            continue;
        taken++;
        for (ProfRow *row = wanted[i]; row && !row->is_shown; row = row->parent) {
            row->is_shown = true;
            rows->shown_count++;
        }
    }
    free(wanted);
    return true;
}

double prof_rows_hidden_share(const ProfRows *rows)
{
    double hidden = 0;
    bool hides_any = false;
    for (const ProfRow *row = rows->all; row < rows->all + rows->count; row++) {
        ProfKind kind = row->node->kind;
        if (row->is_shown || prof_kind_is_sampled(kind))
            continue;
        hides_any = true;
        bool is_counted_above = kind == PROF_KIND_VARIANT && row->parent && !row->parent->is_shown;
        if (kind != PROF_KIND_SPAN && !is_counted_above)
            hidden += (double)row->node->self;
    }
    return !hides_any ? NAN : rows->root->time > 0 ? fmin(hidden / (double)rows->root->time, 1) : 0;
}

double prof_rows_hidden_samples(const ProfRows *rows)
{
    double hidden = 0, all = 0;
    bool hides_any = false;
    for (const ProfRow *row = rows->all; row < rows->all + rows->count; row++) {
        if (!prof_kind_is_sampled(row->node->kind))
            continue;
        all += (double)row->node->self;
        hidden += row->is_shown ? 0 : (double)row->node->self;
        hides_any |= !row->is_shown;
    }
    return !hides_any ? NAN : all > 0 ? hidden / all : 0;
}

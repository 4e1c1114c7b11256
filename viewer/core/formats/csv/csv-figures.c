#include "core/formats/csv/csv-figures.h"

#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"
#include "core/formats/csv/dates.h"
#include "snapshot/analysis/statistic.h"
#include "snapshot/model/tally.h"

#include <glib/gi18n.h>
#include <math.h>

/* A temporary flag in `missing`: `self_shift` does not yet account for the rows inside the zone,
 * which may come later in the file. */
#define SELF_PENDING (PROF_MISSING_ANY + 1)

/* What means and deviations are rounded to, though they may be written with one more 0. */
#define LAST_DECIMAL 0.001L

static const char *read_bound(const char *text, const char *suffix, uint64_t *value)
{
    const char *c = text;
    for (*value = 0; *c >= '0' && *c <= '9' && c < text + 19; c++)
        *value = *value * 10 + (uint64_t)(*c - '0');
    if (c == text)
        return NULL;
    for (; *suffix; suffix++)
        if (*c++ != *suffix)
            return NULL;
    return c;
}

static gboolean read_histogram(const char *text, ProfCsvScratch *scratch, ProfFigures *figures,
                               GError **error)
{
    size_t count = 0;
    for (ProfBucket bucket; *text; text += *text == ' ') {
        if (*text == ' ')
            continue;
        if (!(text = read_bound(text, "..", &bucket.low)) ||
            !(text = read_bound(text, "=", &bucket.high)) ||
            !(text = read_bound(text, "", &bucket.count)) || bucket.low > bucket.high ||
            bucket.high > INT64_MAX || bucket.count == 0 || bucket.count > (uint64_t)1 << 48 ||
            (count > 0 && bucket.low <= scratch->buckets[count - 1].high))
            return prof_set_invalid_data(error, _("its histogram is damaged"));
        if (count == scratch->capacity)
            scratch->buckets =
                g_renew(ProfBucket, scratch->buckets, scratch->capacity = 2 * count + 64);
        scratch->buckets[count++] = bucket;
    }
    prof_bucket_list_unref(scratch->histogram);
    figures->buckets = scratch->histogram = prof_bucket_list_new(scratch->buckets, count);
    prof_abort_if_false(figures->buckets || count == 0);
    return TRUE;
}

void prof_csv_scratch_clear(ProfCsvScratch *scratch)
{
    prof_bucket_list_unref(scratch->histogram);
    g_free(scratch->buckets);
}

static gboolean is_rounded(const ProfNumber *number)
{
    return number->step > 1;
}

/* Any two of count, total and mean give the third. */
static gboolean complete_sums(ProfNumber *numbers, ProfFigures *figures, GError **error)
{
    ProfNumber *count = &numbers[PROF_CSV_COUNT], *total = &numbers[PROF_CSV_TOTAL];
    const ProfNumber *mean = &numbers[PROF_CSV_MEAN];
    if (isnan(count->value) && figures->buckets)
        count->value = (long double)prof_bucket_list_sum(figures->buckets);
    else if (isnan(count->value) && total->value == 0 && isnan(mean->value))
        count->value = 0;
    else if (isnan(count->value) && mean->value != 0)
        count->value = roundl(total->value / mean->value);
    if (isnan(count->value))
        return prof_set_invalid_data(error,
                                     _("it has no “count”, and nothing to work it out from"));
    if (count->value < 1)
        return TRUE;
    if (isnan(total->value) && isnan(mean->value))
        return prof_set_invalid_data(error, _("it has neither a “total” nor a “mean”"));

    long double product = mean->value * count->value;
    /* R writes 100000 as 1e+05, with nothing lost. */
    if (mean->step <= 1 && fabsl(total->value - product) <= count->value / 2000)
        count->step = total->step = MIN(total->step, 1);
    long double uncertainty = MAX(mean->step, LAST_DECIMAL) * count->value +
                              (is_rounded(count) ? count->step * fabsl(mean->value) : 0);
    if (!figures->inexact &&
        fabsl(total->value - product) > uncertainty + total->step + fabsl(product) / 1000)
        return prof_set_invalid_data(
            error, _("its “mean” is not its “total” divided by its “count”. One of "
                     "them was edited, or had its decimal mark misread"));
    if (isnan(total->value) || (is_rounded(total) && uncertainty < total->step))
        *total = (ProfNumber){product, total->step + uncertainty};
    return TRUE;
}

static long double tolerance_of(const ProfNumber *number)
{
    return number->step + fabsl(number->value) / 1e9L;
}

/* Catches figures outside min and max, as when a spreadsheet with another decimal mark has read
 * 1.234 as 1234. An empty cell passes. */
static gboolean check_bounds(const ProfNumber *numbers, gboolean is_counter, GError **error)
{
    const ProfNumber *total = &numbers[PROF_CSV_TOTAL], *count = &numbers[PROF_CSV_COUNT];
    long double lowest = numbers[PROF_CSV_MIN].value - tolerance_of(&numbers[PROF_CSV_MIN]);
    long double highest = numbers[PROF_CSV_MAX].value + tolerance_of(&numbers[PROF_CSV_MAX]);
    if (!is_counter) {
        lowest = isnan(lowest) ? 0 : lowest;
        highest = isnan(highest) ? total->value + tolerance_of(total) : highest;
    }
    ProfNumber mean = {total->value / count->value,
                       tolerance_of(total) / count->value +
                           (is_rounded(count) ? fabsl(total->value) : 0)};
    for (ProfCsvColumn column = PROF_CSV_MEAN; column <= PROF_CSV_FIRST; column++) {
        if (column > PROF_CSV_P99 && column < PROF_CSV_P999)
            continue;
        const ProfNumber *figure = column == PROF_CSV_MEAN ? &mean : &numbers[column];
        long double low = figure->value - tolerance_of(figure),
                    high = figure->value + tolerance_of(figure);
        if (column == PROF_CSV_STDDEV ? low > (highest - lowest) / 2
                                      : low > highest || high < lowest)
            return prof_set_invalid_data(
                error,
                _("its “%s” does not fit its “min” and “max”. One of them was "
                  "edited, or had its decimal mark misread"),
                prof_csv_titles[column]);
    }
    return TRUE;
}

static void fill_values(const ProfNumber *numbers, ProfImportedStats *imported,
                        ProfNodeFields *calls)
{
    long double count = (long double)calls->figures.count, total = numbers[PROF_CSV_TOTAL].value;
    long double mean = fminl(fmaxl(total / count, -G_MAXDOUBLE), G_MAXDOUBLE);
    long double min = numbers[PROF_CSV_MIN].value, max = numbers[PROF_CSV_MAX].value;
    long double spread = fmaxl(numbers[PROF_CSV_STDDEV].value, 0);
    calls->values = (ProfValues){.count = calls->figures.count,
                                 .min = isnan(min) ? -G_MAXDOUBLE : (double)min,
                                 .max = isnan(max) ? G_MAXDOUBLE : (double)max,
                                 .last = NAN,
                                 .total = fminl(fmaxl(total, -G_MAXDOUBLE), G_MAXDOUBLE),
                                 .squares = spread * spread * count};
    if (calls->values.min > calls->values.max)
        calls->values.min = calls->values.max = (double)mean;
    /* Keep the file's own statistics: its total is rounded to a double, so recomputed ones would be
     * a digit off. */
    *imported = (ProfImportedStats){(double)numbers[PROF_CSV_MEAN].value,
                                    (double)numbers[PROF_CSV_STDDEV].value,
                                    (double)numbers[PROF_CSV_TRIMMED_MEAN].value,
                                    NAN,
                                    NAN,
                                    NAN,
                                    NAN};
    calls->figures.imported = imported;
    calls->figures.buckets = NULL;
}

static void fill_extremes(const ProfNumber *numbers, ProfFigures *figures)
{
    size_t length = prof_bucket_list_length(figures->buckets);
    uint64_t mean = (uint64_t)(figures->total / figures->count);
    figures->min = prof_csv_whole(numbers[PROF_CSV_MIN].value);
    figures->max = prof_csv_whole(numbers[PROF_CSV_MAX].value);
    if (figures->missing & PROF_MISSING_MIN)
        figures->min = length ? prof_bucket_list_get(figures->buckets, 0).low : 0;
    if (figures->missing & PROF_MISSING_MAX)
        figures->max = length ? prof_bucket_list_get(figures->buckets, length - 1).high : INT64_MAX;
    figures->min = MIN(figures->min, mean);
    figures->max = MAX(figures->max, mean + (figures->total % figures->count > 0));
    figures->max =
        (uint64_t)MIN(figures->max, figures->total - (ProfU128)figures->min * (figures->count - 1));
}

/* Computes the sum of squares about the mean's whole part, as prof_figures_stddev() does, so that
 * it gives `spread` back. */
static void fill_squares(long double spread, ProfFigures *figures)
{
    ProfU128 whole = figures->total / figures->count, rest = figures->total % figures->count;
    long double count = (long double)figures->count, fraction = (long double)rest / count;
    long double about_whole = count * (spread * spread + fraction * fraction) + 0.5L;
    figures->squares = whole * (figures->total + rest) + (ProfU128)MIN(about_whole, 0x1p127L);
}

/* Keeps those of the file's statistics that `figures` would not reproduce. */
static void keep_imported(const ProfNumber *numbers, ProfImportedStats *imported,
                          ProfFigures *figures)
{
    const struct {
        double *kept;
        ProfCsvColumn column;
        ProfStatistic statistic;
    } cells[] = {{&imported->stddev, PROF_CSV_STDDEV, PROF_STAT_STDDEV},
                 {&imported->trimmed_mean, PROF_CSV_TRIMMED_MEAN, PROF_STAT_TRIMMED_MEAN},
                 {&imported->p50, PROF_CSV_P50, PROF_STAT_P50},
                 {&imported->p90, PROF_CSV_P90, PROF_STAT_P90},
                 {&imported->p99, PROF_CSV_P99, PROF_STAT_P99},
                 {&imported->p999, PROF_CSV_P999, PROF_STAT_P999}};
    gboolean has_any = FALSE;
    imported->mean = NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++) {
        const ProfNumber *cell = &numbers[cells[i].column];
        gboolean is_kept = cell->value >= 0 && cell->value <= (long double)INT64_MAX &&
                           !(fabsl(prof_series_statistic(figures, NULL, cells[i].statistic) -
                                   cell->value) <= MAX(cell->step, LAST_DECIMAL) / 2);
        *cells[i].kept = is_kept ? (double)cell->value : NAN;
        has_any |= is_kept;
    }
    figures->imported = has_any ? imported : NULL;
}

static void fill_calls(const ProfNumber *numbers, ProfImportedStats *imported, ProfFigures *figures)
{
    long double total = numbers[PROF_CSV_TOTAL].value + 0.5L;
    figures->total = total > 0 ? (ProfU128)MIN(total, (long double)figures->count * 0x1p62L) : 0;
    figures->missing |= !figures->buckets ? PROF_MISSING_BUCKETS : 0;
    fill_extremes(numbers, figures);
    fill_squares(numbers[PROF_CSV_STDDEV].value > 0 ? numbers[PROF_CSV_STDDEV].value : 0, figures);
    keep_imported(numbers, imported, figures);
    figures->inexact |= is_rounded(&numbers[PROF_CSV_FIRST]);
    for (ProfCsvColumn column = PROF_CSV_COUNT; column <= PROF_CSV_MAX; column++)
        figures->inexact |= column != PROF_CSV_SELF && is_rounded(&numbers[column]);
}

static void fill_first(const ProfNumber *first, const char *began, ProfFigures *figures)
{
    if (!(first->value >= 0))
        return;
    figures->has_first = true;
    figures->first = CLAMP(prof_csv_whole(first->value), figures->min, figures->max);
    figures->first_at = prof_date_parse_to_the_ns(began);
}

static void keep_self(const ProfNumber *self, ProfFigures *figures)
{
    long double shift = self->value - (long double)(figures->total + figures->open);
    if (!is_rounded(self) && fabsl(shift) < 0x1p62L) {
        figures->self_shift = (int64_t)shift;
        figures->missing |= SELF_PENDING;
    }
}

ProfUsage prof_csv_usage(const ProfCsvRow *row)
{
    ProfUsage usage = 0;
    while (usage < PROF_USAGE_COUNT &&
           !prof_csv_is_word(row, PROF_CSV_METRIC, prof_usage_name(usage)))
        usage++;
    return usage;
}

static void fill_usage(const ProfNumber *numbers, ProfUsage usage, ProfFigures *figures)
{
    gboolean is_inexact = figures->inexact || is_rounded(&numbers[PROF_CSV_TOTAL]) ||
                          is_rounded(&numbers[PROF_CSV_MAX]) || is_rounded(&numbers[PROF_CSV_OPEN]);
    gboolean lacks_peak = isnan(numbers[PROF_CSV_MAX].value);
    *figures = prof_usage_figures(
        usage, (ProfSegUsage){.count = figures->count,
                              .total = prof_csv_whole(numbers[PROF_CSV_TOTAL].value),
                              .live = prof_csv_whole(numbers[PROF_CSV_OPEN].value),
                              .peak = prof_csv_whole(
                                  numbers[lacks_peak ? PROF_CSV_TOTAL : PROF_CSV_MAX].value)});
    figures->missing |= lacks_peak ? PROF_MISSING_MAX : 0;
    figures->inexact = is_inexact;
}

gboolean prof_csv_read_figures(const ProfCsvRow *row, ProfCsvScratch *scratch, ProfKind kind,
                               ProfNodeFields *calls, GError **error)
{
    ProfFigures *figures = &calls->figures;
    gboolean is_counter = kind == PROF_KIND_COUNTER;
    ProfNumber numbers[PROF_CSV_COLUMNS];
    for (ProfCsvColumn column = 0; column < PROF_CSV_COLUMNS; column++)
        if (prof_csv_is_figure(column) &&
            !prof_csv_number(row, column, is_counter, &numbers[column], error))
            return FALSE;
    figures->inexact = numbers[PROF_CSV_EXACT].value == 0;
    if (!read_histogram(row->cells[PROF_CSV_HISTOGRAM], scratch, figures, error) ||
        !complete_sums(numbers, figures, error))
        return FALSE;

    figures->count = prof_csv_whole(numbers[PROF_CSV_COUNT].value);
    if (figures->count > 0 && !figures->inexact && !check_bounds(numbers, is_counter, error))
        return FALSE;
    if (kind == PROF_KIND_USAGE) {
        fill_usage(numbers, prof_csv_usage(row), figures);
        return TRUE;
    }
    if (row->may_be_cut && figures->buckets && !figures->inexact &&
        !is_rounded(&numbers[PROF_CSV_COUNT]) &&
        prof_bucket_list_sum(figures->buckets) < figures->count)
        return prof_set_invalid_data(
            error, _("its histogram ends early. The file may have been cut short"));
    figures->items = prof_csv_whole(numbers[PROF_CSV_ITEMS].value);
    if (figures->count == 0) {
        figures->buckets = NULL;
    } else {
        figures->missing = (isnan(numbers[PROF_CSV_MIN].value) ? PROF_MISSING_MIN : 0) |
                           (isnan(numbers[PROF_CSV_MAX].value) ? PROF_MISSING_MAX : 0) |
                           (isnan(numbers[PROF_CSV_STDDEV].value) ? PROF_MISSING_STDDEV : 0);
        if (is_counter) {
            fill_values(numbers, &scratch->imported, calls);
        } else {
            fill_calls(numbers, &scratch->imported, figures);
            fill_first(&numbers[PROF_CSV_FIRST], row->cells[PROF_CSV_FIRST_AT], figures);
        }
    }
    if (kind == PROF_KIND_ZONE) {
        figures->open = prof_csv_whole(numbers[PROF_CSV_OPEN].value);
        figures->open_calls = figures->open > 0 || figures->count == 0;
    }
    if (kind == PROF_KIND_ZONE || kind == PROF_KIND_FUNCTION)
        keep_self(&numbers[PROF_CSV_SELF], figures);
    /* Its kind says that it is an estimate. */
    figures->inexact &= !prof_kind_is_sampled(kind);
    return TRUE;
}

static void settle_self(const ProfNode *node, ProfMetric *metric, ProfFigures *figures)
{
    if (!(figures->missing & SELF_PENDING))
        return;
    figures->missing &= PROF_MISSING_ANY;
    long double self = (long double)(figures->total + figures->open) + figures->self_shift;
    long double shift = figures->self_shift + (long double)prof_node_sum_inside(node, metric);
    /* A `self` of 0 may be a negative one that was clamped. */
    figures->self_shift = (self == 0 && shift > 0) || fabsl(shift) > 0x1p62L ? 0 : (int64_t)shift;
}

void prof_csv_keep_thread_time(ProfNode *root, const ProfNumber *total)
{
    if (!(total->value < 0x1p62L))
        return;
    ProfFigures *figures =
        &((ProfNodeData *)prof_abort_if_null(prof_node_edit_data(root)))->figures;
    figures->self_shift = (int64_t)total->value;
    figures->missing |= SELF_PENDING;
}

/* A node with no row passes nothing on to the zone above it, whose `self` is given; and a thread
 * keeps the time that its row, or else its outermost zones, have. */
static void settle_without_calls(ProfNode *node)
{
    const ProfFigures *old = node->figures;
    long double kept = node->kind == PROF_KIND_ZONE  ? 0
                       : old->missing & SELF_PENDING ? old->self_shift
                                                     : (long double)prof_node_sum_of_children(node);
    long double shift = (long double)prof_node_sum_inside(node, NULL) - kept;
    if (shift == 0 && !node->owns_data)
        return;
    ProfFigures *figures =
        &((ProfNodeData *)prof_abort_if_null(prof_node_edit_data(node)))->figures;
    figures->missing &= PROF_MISSING_ANY;
    figures->self_shift = fabsl(shift) > 0x1p62L ? 0 : (int64_t)shift;
}

static void settle_self_in_tree(ProfNode *node, gboolean has_selves)
{
    for (ProfNode *child = node->first_child; child; child = child->next_sibling)
        settle_self_in_tree(child, has_selves);
    if (!prof_node_has_calls(node) &&
        (node->kind == PROF_KIND_THREAD || (node->kind == PROF_KIND_ZONE && has_selves)))
        settle_without_calls(node);
    ProfNodeData *data = node->owns_data ? prof_node_edit_data(node) : NULL;
    if (data)
        settle_self(node, NULL, &data->figures);
    for (ProfMetric *metric = prof_node_fields(node).metrics; metric; metric = metric->next)
        settle_self(node, metric, &metric->figures);
}

void prof_csv_add_up(ProfTree *tree, gboolean has_selves)
{
    prof_node_add_up(tree->top);
    settle_self_in_tree(tree->top, has_selves);
    prof_node_add_up(tree->top);
}

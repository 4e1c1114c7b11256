#include "snapshot/analysis/statistic.h"

#include "snapshot/model/thread-states.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const ProfFigures *command_metric(const ProfNode *node, const char *name)
{
    return node->root->kind == PROF_KIND_DEVICE ? prof_node_metric(node, name) : NULL;
}

const ProfFigures *prof_node_bytes(const ProfNode *node)
{
    return prof_node_built_in_metric(node, PROF_METRIC_BYTES);
}

static double as_imported(const ProfImportedStats *imported, ProfStatistic statistic)
{
    switch (statistic) {
    case PROF_STAT_MEAN:
        return imported->mean;
    case PROF_STAT_TRIMMED_MEAN:
        return imported->trimmed_mean;
    case PROF_STAT_STDDEV:
        return imported->stddev;
    case PROF_STAT_P50:
        return imported->p50;
    case PROF_STAT_P90:
        return imported->p90;
    case PROF_STAT_P99:
        return imported->p99;
    case PROF_STAT_P999:
        return imported->p999;
    default:
        return NAN;
    }
}

static bool is_missing(const ProfFigures *figures, ProfStatistic statistic)
{
    static const uint8_t needs[PROF_STAT_COUNT] = {
        [PROF_STAT_MIN] = PROF_MISSING_MIN,
        [PROF_STAT_MAX] = PROF_MISSING_MAX,
        [PROF_STAT_TRIMMED_MEAN] = PROF_MISSING_MIN | PROF_MISSING_MAX,
        [PROF_STAT_STDDEV] = PROF_MISSING_STDDEV,
        [PROF_STAT_P50] = PROF_MISSING_BUCKETS,
        [PROF_STAT_P90] = PROF_MISSING_BUCKETS,
        [PROF_STAT_P99] = PROF_MISSING_BUCKETS,
        [PROF_STAT_P999] = PROF_MISSING_BUCKETS,
    };
    if (statistic == PROF_STAT_FIRST)
        return figures->count > 0 && !figures->has_first;
    return figures->missing & needs[statistic];
}

long double prof_series_statistic(const ProfFigures *figures, const ProfValues *values,
                                  ProfStatistic statistic)
{
    if (figures->count == 0)
        return NAN;
    double imported = figures->imported ? as_imported(figures->imported, statistic) : NAN;
    if (!isnan(imported) || is_missing(figures, statistic))
        return imported;
    switch (statistic) {
    case PROF_STAT_MIN:
        return values ? values->min : (long double)figures->min;
    case PROF_STAT_MEAN:
        return values ? prof_values_mean(values) : prof_figures_mean(figures);
    case PROF_STAT_TRIMMED_MEAN:
        return values ? prof_values_trimmed_mean(values) : prof_figures_trimmed_mean(figures);
    case PROF_STAT_MAX:
        return values ? values->max : (long double)figures->max;
    case PROF_STAT_STDDEV:
        return values ? prof_values_stddev(values) : prof_figures_stddev(figures);
    case PROF_STAT_P50:
        return values ? NAN : (long double)prof_figures_percentile(figures, 50);
    case PROF_STAT_P90:
        return values ? NAN : (long double)prof_figures_percentile(figures, 90);
    case PROF_STAT_P99:
        return values ? NAN : (long double)prof_figures_percentile(figures, 99);
    case PROF_STAT_P999:
        return values ? NAN : (long double)prof_figures_p999(figures);
    case PROF_STAT_FIRST:
        return values ? NAN : (long double)figures->first;
    default:
        return NAN;
    }
}

static double of_counter(const ProfNode *node, ProfStatistic statistic)
{
    static const ProfValues none;
    const ProfValues *values = prof_node_values(node) ? prof_node_values(node) : &none;
    switch (statistic) {
    case PROF_STAT_CALLS:
        return (double)values->count;
    case PROF_STAT_TOTAL:
        return (double)values->total;
    case PROF_STAT_LAST:
        return values->last;
    default:
        return (double)prof_series_statistic(node->figures, values, statistic);
    }
}

static bool is_thread_without_zones(const ProfNode *node)
{
    return node->kind == PROF_KIND_THREAD && node->time == 0 && node->self > 0;
}

static ProfU128 total_of(const ProfNode *node)
{
    return is_thread_without_zones(node) ? node->self : node->time;
}

ProfU128 prof_node_share_base(const ProfNode *node)
{
    return node->kind == PROF_KIND_FUNCTION && !prof_function_zone(node)
               ? prof_root_whole(node->root)
               : total_of(node->root);
}

/* A live snapshot reads a child slightly after its parent, so the ratio can exceed 1. */
static double share_of(const ProfNode *node, ProfU128 whole)
{
    if (node->kind == PROF_KIND_SPAN)
        return NAN;
    return whole == 0 ? 0 : fmin((double)total_of(node) / (double)whole, 1);
}

static double share_of_state(const ProfNode *node, ProfStatistic statistic)
{
    ProfStateTimes times = prof_node_state_times(node);
    return prof_state_share(&times, (ProfThreadState)(statistic - PROF_STAT_RUNNING));
}

/* Samples know nothing of single calls, nor even how many there were. */
static bool needs_calls(const ProfNode *node, ProfStatistic statistic)
{
    if (statistic >= PROF_STAT_MIN && statistic <= PROF_STAT_FIRST)
        return prof_series_is_sum(node, NULL);
    return prof_kind_is_sampled(node->kind) &&
           (statistic == PROF_STAT_CALLS || statistic == PROF_STAT_CALLS_CHANGE ||
            statistic == PROF_STAT_THREADS);
}

bool prof_statistic_is_estimate(const ProfNode *node, ProfStatistic statistic)
{
    if (prof_statistic_is_state(statistic))
        return prof_node_state_times(node).is_estimate;
    return prof_kind_is_sampled(node->kind)
               ? statistic != PROF_STAT_SAMPLES
               : is_thread_without_zones(node) && statistic == PROF_STAT_TOTAL;
}

static double per_item(const ProfNode *node)
{
    const ProfNode *holder = node;
    while (holder && holder->figures->items == 0)
        holder = holder->parent;
    bool applies = holder && prof_metric_adds_up(prof_node_tree(node)->metric_kind) &&
                   !holder->lacks_items && !node->is_partial && !holder->is_partial;
    return applies ? (double)node->time / (double)holder->figures->items : NAN;
}

static double from_other_metric(const ProfNode *node, ProfStatistic statistic)
{
    const ProfFigures *other =
        statistic == PROF_STAT_CPU    ? prof_node_metric(node, PROF_METRIC_CPU_TIME)
        : statistic == PROF_STAT_WAIT ? command_metric(node, PROF_METRIC_QUEUE_WAIT)
                                      : prof_node_bytes(node);
    if (!other || prof_node_tree(node)->metric)
        return NAN;
    if (statistic == PROF_STAT_CPU)
        return prof_node_is_covered_by(node, other)
                   ? (double)(other->total - prof_node_details(node)->nested_cpu_time)
                   : NAN;
    if (statistic == PROF_STAT_WAIT)
        return (double)prof_figures_mean(other);
    /* By the means, since a live snapshot reads the two series a few calls apart. */
    return node->figures->total == 0
               ? NAN
               : (double)(prof_figures_mean(other) / prof_figures_mean(node->figures));
}

static double against_baseline(const ProfNode *node, ProfStatistic statistic)
{
    const ProfNode *baseline = prof_node_baseline(node);
    ProfStatistic compared = statistic == PROF_STAT_P99_CHANGE     ? PROF_STAT_P99
                             : statistic == PROF_STAT_CALLS_CHANGE ? PROF_STAT_CALLS
                             : statistic == PROF_STAT_TOTAL_CHANGE ? PROF_STAT_TOTAL
                                                                   : PROF_STAT_MEAN;
    if (!baseline || (compared == PROF_STAT_TOTAL ? !prof_node_has_calls(baseline)
                                                  : baseline->figures->count == 0))
        return NAN;
    double before = prof_statistic(baseline, compared), now = compared == PROF_STAT_CALLS
                                                                  ? (double)node->figures->count
                                                                  : prof_statistic(node, compared);
    if (statistic == PROF_STAT_BASELINE_MEAN)
        return before;
    return now == before ? 0 : before == 0 ? NAN : (now - before) / fabs(before);
}

static double across_ranks(const ProfBalance *balance, ProfStatistic statistic)
{
    if (!balance->slowest)
        return NAN;
    return statistic == PROF_STAT_IMBALANCE ? fmax(balance->max / balance->mean - 1, 0)
                                            : balance->slowest->rank;
}

double prof_node_thread_imbalance(const ProfNode *node)
{
    const ProfThreadBalance *threads = &prof_node_details(node)->threads;
    return threads->count > 1 && threads->sum > 0
               ? fmax(threads->max * threads->count / threads->sum - 1, 0)
               : NAN;
}

static double count_threads(const ProfNode *node)
{
    uint32_t count = prof_node_details(node)->threads.count;
    return count > 1 ? (double)count : prof_node_details(node->root)->threads.count > 1 ? 1 : NAN;
}

static double overhead_in(const ProfNode *node)
{
    ProfNodeOverhead overhead = prof_node_overhead(node);
    return overhead.own > 0 ? fmin(overhead.own + overhead.inner, (double)node->time) : NAN;
}

double prof_statistic(const ProfNode *node, ProfStatistic statistic)
{
    if (needs_calls(node, statistic))
        return NAN;
    if (statistic >= PROF_STAT_OWN_COUNT)
        return against_baseline(node, statistic);
    if (node->kind == PROF_KIND_COUNTER)
        return of_counter(node, statistic);
    bool has_calls = prof_node_has_calls(node);
    switch (statistic) {
    case PROF_STAT_CALLS:
        return has_calls ? (double)node->figures->count : NAN;
    case PROF_STAT_TOTAL:
        return (double)total_of(node);
    case PROF_STAT_SAMPLES:
        return prof_kind_is_sampled(node->kind) ? (double)node->figures->count : NAN;
    case PROF_STAT_RUNNING:
    case PROF_STAT_RUNNABLE:
    case PROF_STAT_BLOCKED:
        return share_of_state(node, statistic);
    case PROF_STAT_SELF:
        return has_calls && node->kind != PROF_KIND_SPAN &&
                       prof_metric_adds_up(prof_node_tree(node)->metric_kind) && !node->is_partial
                   ? (double)node->self
                   : NAN;
    case PROF_STAT_SHARE:
        return share_of(node, prof_node_share_base(node));
    case PROF_STAT_SHARE_OF_PARENT:
        return share_of(node, node->parent == node->root ? prof_node_share_base(node)
                                                         : node->parent->time);
    case PROF_STAT_ITEMS:
        return node->figures->items > 0 ? (double)node->figures->items : NAN;
    case PROF_STAT_PER_ITEM:
        return per_item(node);
    case PROF_STAT_CPU:
    case PROF_STAT_WAIT:
    case PROF_STAT_THROUGHPUT:
        return from_other_metric(node, statistic);
    case PROF_STAT_THREADS:
        return count_threads(node);
    case PROF_STAT_IMBALANCE:
        return prof_node_details(node)->balance.slowest
                   ? across_ranks(&prof_node_details(node)->balance, statistic)
                   : prof_node_thread_imbalance(node);
    case PROF_STAT_SLOWEST_RANK:
        return across_ranks(&prof_node_details(node)->balance, statistic);
    case PROF_STAT_OVERHEAD:
        return has_calls ? overhead_in(node) : NAN;
    default:
        return (double)prof_series_statistic(node->figures, NULL, statistic);
    }
}

static ProfShortText format_statistic(const ProfNode *node, ProfStatistic statistic)
{
    double value = prof_statistic(node, statistic);
    ProfShortText label = {""};
    if ((statistic == PROF_STAT_FIRST && node->kind == PROF_KIND_COUNTER) ||
        needs_calls(node, statistic))
        return label;
    if (isnan(value))
        return is_missing(node->figures, statistic) ? (ProfShortText){"?"} : label;
    if (statistic == PROF_STAT_CALLS || statistic == PROF_STAT_SAMPLES)
        snprintf(label.text, sizeof label.text, "%" PRIu64, node->figures->count);
    else if (prof_statistic_is_state(statistic))
        snprintf(label.text, sizeof label.text, "%.0f%%", 100 * value);
    else if (statistic == PROF_STAT_SHARE || statistic == PROF_STAT_SHARE_OF_PARENT)
        snprintf(label.text, sizeof label.text, "%.1f%%", 100 * value);
    else if (statistic >= PROF_STAT_MEAN_CHANGE || statistic == PROF_STAT_IMBALANCE)
        label = prof_format_change(value);
    else if (statistic == PROF_STAT_SLOWEST_RANK || statistic == PROF_STAT_THREADS)
        snprintf(label.text, sizeof label.text, "%.0f", value);
    else if (statistic == PROF_STAT_THROUGHPUT)
        label = prof_format_throughput(value);
    else if (statistic == PROF_STAT_ITEMS || node->kind == PROF_KIND_COUNTER)
        label = prof_format_number(value);
    else if (statistic == PROF_STAT_PER_ITEM && value > 0 && value < 99.95 &&
             prof_scale_of(prof_node_tree(node)->unit) != PROF_SCALE_PLAIN)
        snprintf(label.text, sizeof label.text, "%.*g %s", value < 0.1 ? 1 : 3, value,
                 prof_node_tree(node)->unit);
    else
        label = prof_format_amount(value, prof_scale_of(prof_node_tree(node)->unit));
    return label;
}

ProfShortText prof_statistic_text(const ProfNode *node, ProfStatistic statistic)
{
    ProfShortText text = format_statistic(node, statistic);
    return *text.text && prof_statistic_is_estimate(node, statistic) ? prof_format_estimate(text)
                                                                     : text;
}

bool prof_node_is_opencl_call(const ProfNode *node)
{
    return strncmp(node->name, "cl", 2) == 0 && node->name[2] >= 'A' && node->name[2] <= 'Z';
}

static bool has_use_for(const ProfNode *node, ProfStatistic statistic)
{
    /* Nothing is inside a command or a call to the driver, so its self time is its total. */
    if (statistic == PROF_STAT_SELF && node->kind != PROF_KIND_FUNCTION &&
        (node->kind != PROF_KIND_ZONE || prof_node_is_opencl_call(node)))
        return false;
    /* The sum of unlike threads says nothing of their balance, so the track's root does not count.
     */
    if (statistic == PROF_STAT_THREADS || statistic == PROF_STAT_IMBALANCE)
        return node != node->root &&
               prof_statistic(node, statistic) > (statistic == PROF_STAT_THREADS ? 1 : -1);
    if (statistic == PROF_STAT_PER_ITEM)
        return node->figures->items > 0 && prof_metric_nests(prof_node_tree(node)->metric_kind);
    return !isnan(prof_statistic(node, statistic));
}

ProfStatistics prof_statistics_in_use(const ProfNode *root, ProfStatistics candidates)
{
    ProfStatistics unused = candidates;
    for (const ProfNode *node = root; node && node->root == root; node = prof_node_next(node))
        for (ProfStatistics left = unused; left; left &= left - 1)
            if (has_use_for(node, (ProfStatistic)__builtin_ctzll(left)))
                unused &= ~(left & -left);
    return candidates & ~unused;
}

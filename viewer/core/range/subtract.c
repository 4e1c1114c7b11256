#include "core/range/subtract.h"

#include "core/base/out-of-memory.h"
#include "core/range/map-snapshot.h"
#include "core/range/sample-totals.h"
#include "segment/ticks.h"
#include "snapshot/model/thread-states.h"

#include <math.h>

static ProfU128 subtract_or_zero(ProfU128 after, ProfU128 before)
{
    return after > before ? after - before : 0;
}

static void subtract_buckets(ProfFigures *rest, const ProfFigures *after, const ProfFigures *before)
{
    ProfBucket *buckets = g_new(ProfBucket, prof_bucket_list_length(after->buckets));
    size_t length = 0;
    ProfBucketIter old = prof_bucket_iter(before->buckets);
    gboolean has_old = prof_bucket_iter_next(&old);
    PROF_FOR_EACH_BUCKET (each, after->buckets) {
        ProfBucket bucket = each.bucket;
        while (has_old && old.bucket.low < bucket.low)
            has_old = prof_bucket_iter_next(&old);
        if (has_old && old.bucket.low == bucket.low)
            bucket.count = (uint64_t)subtract_or_zero(bucket.count, old.bucket.count);
        if (bucket.count > 0)
            buckets[length++] = bucket;
    }
    prof_abort_if_false(prof_figures_set_buckets(rest, buckets, length));
    g_free(buckets);
}

static void bound_extremes(ProfFigures *rest, const ProfFigures *after, const ProfFigures *before)
{
    rest->min = after->min;
    rest->max = after->max;
    rest->max_at = after->max_at;
    rest->rough_min = before->count > 0 && after->min >= before->min;
    rest->rough_max = before->count > 0 && after->max <= before->max;
    size_t length = prof_bucket_list_length(rest->buckets);
    if (length > 0 && rest->rough_min) {
        ProfBucket first = prof_bucket_list_get(rest->buckets, 0);
        rest->min = MAX(rest->min, first.low);
        rest->rough_min = rest->min < first.high;
    }
    if (length > 0 && rest->rough_max) {
        ProfBucket last = prof_bucket_list_get(rest->buckets, length - 1);
        rest->max = MIN(rest->max, last.high);
        rest->rough_max = rest->max > last.low;
    }

    /* A live histogram can be a few calls ahead of the sums, so the extremes are made to fit the
     * sums. */
    uint64_t mean = (uint64_t)MIN(rest->total / rest->count, UINT64_MAX - 1);
    rest->min = MIN(rest->min, mean);
    rest->max = MAX(rest->max, mean + (rest->total % rest->count > 0));
    rest->max = (uint64_t)MIN(rest->max, rest->total - (ProfU128)rest->min * (rest->count - 1));
    if (rest->count == 1 || rest->min == rest->max) {
        rest->min = rest->max = mean;
        rest->rough_min = rest->rough_max = false;
    }
}

/* Totals only tell a range's first call if it is the series' first, or if all its calls are alike.
 */
static void find_first(ProfFigures *rest, const ProfFigures *after, const ProfFigures *before)
{
    if (before->count == 0) {
        rest->has_first = after->has_first;
        rest->first = after->first;
        rest->first_at = after->first_at;
    } else if (rest->min == rest->max) {
        rest->has_first = true;
        rest->first = rest->min;
    }
}

ProfFigures prof_subtract_figures(const ProfFigures *after, const ProfFigures *before)
{
    ProfFigures rest = {.count = (uint64_t)subtract_or_zero(after->count, before->count),
                        .items = (uint64_t)subtract_or_zero(after->items, before->items),
                        .open = after->open,
                        .open_calls = after->open_calls,
                        .earlier = (uint64_t)MIN(before->open, UINT64_MAX),
                        .self_shift =
                            (int64_t)((uint64_t)after->self_shift - (uint64_t)before->self_shift),
                        .missing = after->missing,
                        .inexact = after->inexact || before->inexact};
    if (rest.count == 0)
        return rest;
    rest.total = subtract_or_zero(after->total, before->total);
    rest.squares = subtract_or_zero(after->squares, before->squares);
    subtract_buckets(&rest, after, before);
    bound_extremes(&rest, after, before);
    find_first(&rest, after, before);
    return rest;
}

ProfValues prof_subtract_values(const ProfValues *after, const ProfValues *before,
                                ProfFigures *figures)
{
    ProfValues rest = *after;
    figures->count = rest.count = (uint64_t)subtract_or_zero(after->count, before->count);
    figures->rough_min = figures->rough_max = false;
    if (rest.count == 0 || before->count == 0)
        return rest;
    long double ours = rest.count, theirs = before->count;
    rest.total -= before->total;
    long double apart = rest.total / ours - before->total / theirs;
    rest.squares =
        fmaxl(rest.squares - before->squares - apart * apart * ours * theirs / (ours + theirs), 0);
    if (rest.count == 1)
        rest.total = rest.min = rest.max = rest.last;
    figures->rough_min = rest.min < rest.max && rest.min >= before->min;
    figures->rough_max = rest.min < rest.max && rest.max <= before->max;
    return rest;
}

/* The peak of memory is the range's own only if it rose in the range. */
static ProfFigures subtract_usage(const ProfFigures *after, const ProfFigures *before)
{
    ProfFigures rest = *after;
    rest.buckets = NULL;
    rest.imported = NULL;
    rest.count = (uint64_t)subtract_or_zero(after->count, before->count);
    rest.total = subtract_or_zero(after->total, before->total);
    rest.rough_max = !(after->missing & PROF_MISSING_MAX) && after->max <= before->max &&
                     after->max > MAX(after->open, before->open);
    return rest;
}

static ProfFigures subtract_samples(const ProfFigures *after, ProfSampleTotal before)
{
    return (ProfFigures){.count = (uint64_t)subtract_or_zero(after->count, before.count),
                         .total = subtract_or_zero(after->total, before.ns),
                         .missing = after->missing};
}

/* A state's time grows while a call is open, so it does not follow from the count. */
static ProfFigures subtract_state(const ProfFigures *after, const ProfFigures *before,
                                  const ProfFigures *calls)
{
    return (ProfFigures){.count = calls->count + calls->open_calls,
                         .total = subtract_or_zero(after->total, before->total),
                         .missing = after->missing,
                         .inexact = after->inexact};
}

typedef struct {
    const ProfCheckpoint *before;
    const GPtrArray *runs;
    const GArray *samples;
} Subtraction;

static void subtract_node(const ProfNode *node, ProfNodeFields *calls, void *data)
{
    const Subtraction *job = data;
    if (prof_kind_is_sampled(node->kind)) {
        calls->figures = subtract_samples(node->figures, prof_sample_total_of(job->samples, node));
        return;
    }
    ProfTotals before = prof_checkpoint_read(job->before, job->runs, node, NULL);
    calls->figures = node->kind == PROF_KIND_USAGE
                         ? subtract_usage(node->figures, &before.figures)
                         : prof_subtract_figures(node->figures, &before.figures);
    if (node->kind == PROF_KIND_COUNTER)
        calls->values =
            prof_subtract_values(prof_node_values(node), &before.values, &calls->figures);
    prof_figures_clear(&before.figures);

    ProfMetric **link = &calls->metrics;
    for (const ProfMetric *metric = prof_node_metrics(node); metric; metric = metric->next) {
        before = prof_checkpoint_read(job->before, job->runs, node, metric->name);
        gboolean is_state = prof_metric_kind(metric) == PROF_METRIC_KIND_STATE;
        if (is_state || metric->figures.count > before.figures.count ||
            metric->figures.self_shift != before.figures.self_shift) {
            *link = g_new(ProfMetric, 1);
            **link = (ProfMetric){
                .figures = is_state
                               ? subtract_state(&metric->figures, &before.figures, &calls->figures)
                               : prof_subtract_figures(&metric->figures, &before.figures),
                .name = metric->name,
                .unit = metric->unit,
                .is_namesake = metric->is_namesake,
                .note = metric->figures.max > before.figures.max ? metric->note : NULL};
            link = &(*link)->next;
        }
        prof_figures_clear(&before.figures);
    }
}

static void subtract_run(ProfRun *run, const ProfRun *before)
{
    run->from_ticks = before->end_ticks;
    run->elapsed = prof_ns_between(run->from_ticks, run->end_ticks, run->tick_rate);
    size_t kept = 0;
    for (size_t i = 0; i < run->loss_count; i++) {
        ProfLoss loss = run->losses[i];
        /* These two causes say that the whole snapshot lacks something, so they stay. */
        gboolean lasts = loss.cause == PROF_LOSS_INCOMPLETE || loss.cause == PROF_LOSS_DAMAGED;
        for (size_t j = 0; !lasts && j < before->loss_count; j++)
            if (before->losses[j].cause == loss.cause &&
                g_strcmp0(before->losses[j].name, loss.name) == 0)
                loss.count = (uint64_t)subtract_or_zero(loss.count, before->losses[j].count);
        if (loss.count > 0)
            run->losses[kept++] = loss;
        else
            free(loss.name);
    }
    run->loss_count = kept;
}

ProfSnapshot *prof_subtract_snapshot(const ProfSnapshot *after, const ProfCheckpoint *before)
{
    g_autoptr(GPtrArray) runs = prof_checkpoint_match_runs(before, after);
    g_autoptr(GArray) samples = prof_sample_totals_match(before->samples, runs, after);
    ProfSnapshot *rest =
        prof_map_snapshot(after, subtract_node, &(Subtraction){before, runs, samples});
    guint number = 0;
    for (ProfRun *run = rest->runs; run; run = run->next, number++)
        if (runs->pdata[number])
            subtract_run(run, runs->pdata[number]);
    return rest;
}

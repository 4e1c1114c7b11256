#include "core/layout/histogram-layout.h"

#include "core/base/out-of-memory.h"

#include <math.h>

/* The body is the middle 90 % of the calls. A call is an outlier if it lies more than LINEAR_REACH
 * or LOG_REACH widths of the body outside it. */
#define BODY_TAIL_DIVISOR 20
#define LINEAR_REACH 1.0
#define LOG_REACH 3.0
#define MIN_BUCKETS_WIDE 12
#define MIN_CALLS_TO_TRIM 5

/* A body whose ends are this far apart would be one bar at the left of a linear axis. */
#define MAX_LINEAR_RATIO 50

/* How far a count of 1 stands above the bottom of a logarithmic axis, in decades. */
#define LOG_AXIS_OFFSET 0.4

static double scaled(gboolean logarithmic, double ns)
{
    return logarithmic ? log(ns + 1) : ns;
}

double prof_histogram_x(const ProfHistogramLayout *layout, double ns)
{
    double from = scaled(layout->logarithmic, layout->from);
    return (scaled(layout->logarithmic, ns) - from) /
           (scaled(layout->logarithmic, layout->to) - from);
}

double prof_histogram_y(const ProfHistogramLayout *layout, double count)
{
    if (!layout->logarithmic)
        return count / layout->top;
    return count < 1 ? 0
                     : (log10(count) + LOG_AXIS_OFFSET) / (log10(layout->top) + LOG_AXIS_OFFSET);
}

const ProfBucket *prof_histogram_bar(const ProfHistogramLayout *layout, guint number)
{
    return number == 0                  ? &layout->below
           : number > layout->bar_count ? &layout->above
                                        : &layout->bars[number - 1];
}

uint64_t prof_histogram_count_in(const ProfFigures *part, const ProfBucket *bar)
{
    uint64_t count = 0;
    for (ProfBucketIter each = prof_bucket_iter(part->buckets);
         prof_bucket_iter_next(&each) && each.bucket.low <= bar->high;)
        count += each.bucket.high >= bar->low ? each.bucket.count : 0;
    return count;
}

static uint64_t width_of(const ProfBucket *bucket)
{
    return bucket->high - bucket->low + 1;
}

static void add_to(ProfBucket *sum, const ProfBucket *bucket)
{
    if (sum->count == 0)
        sum->low = bucket->low;
    sum->high = bucket->high;
    sum->count += bucket->count;
}

static ProfBucket bucket_at_rank(const ProfFigures *figures, uint64_t rank)
{
    ProfBucketIter each = prof_bucket_iter(figures->buckets);
    for (uint64_t seen = 0; prof_bucket_iter_next(&each) && (seen += each.bucket.count) < rank;)
        continue;
    return each.bucket;
}

/* Widens `body` to include the body of `figures`. */
static void add_body(ProfBucket *body, const ProfFigures *figures)
{
    uint64_t calls = prof_bucket_list_sum(figures->buckets);
    uint64_t tail = calls < MIN_CALLS_TO_TRIM ? 0 : MAX(calls / BODY_TAIL_DIVISOR, 1);
    body->low = MIN(body->low, bucket_at_rank(figures, tail + 1).low);
    body->high = MAX(body->high, bucket_at_rank(figures, calls - tail).low);
}

/* Sums the outliers into `below` and `above`, and points `first` and `last` at the ends of the
 * remaining buckets. */
static void set_outliers_apart(ProfHistogramLayout *layout, const GArray *buckets, ProfBucket body,
                               const ProfBucket **first, const ProfBucket **last)
{
    const ProfBucket *all = (const ProfBucket *)buckets->data, *low = all,
                     *high = all + buckets->len - 1;
    while (low < high && low->low < body.low)
        low++;
    while (high > low && high->low > body.high)
        high--;

    gboolean logarithmic = layout->logarithmic;
    double from = scaled(logarithmic, (double)low->low),
           to = scaled(logarithmic, (double)high->high);
    double min_width =
        scaled(logarithmic, (double)high->high + (double)width_of(high) * MIN_BUCKETS_WIDE) - to;
    double reach = MAX(to - from, min_width) * (logarithmic ? LOG_REACH : LINEAR_REACH);

    *first = all;
    for (; scaled(logarithmic, (double)(*first)->high) < from - reach && *first < low; ++*first)
        add_to(&layout->below, *first);
    *last = high;
    for (const ProfBucket *b = high + 1; b < all + buckets->len; b++) {
        if (scaled(logarithmic, (double)b->low) > to + reach)
            add_to(&layout->above, b);
        else
            *last = b;
    }
}

/* The bar that a bucket falls in. Its width is a power of two, as every bucket's is: `size` on a
 * linear axis, and the octave divided by `size` on a logarithmic one. */
static ProfBucket bar_around(const ProfHistogramLayout *layout, const ProfBucket *bucket,
                             uint64_t size)
{
    uint64_t octave = UINT64_C(1) << (63 - __builtin_clzll(bucket->low | 1));
    uint64_t width = MAX(layout->logarithmic ? octave / size : size, width_of(bucket));
    uint64_t low = bucket->low & ~(width - 1);
    return (ProfBucket){low, low + width - 1, bucket->count};
}

static uint64_t choose_bar_size(const ProfHistogramLayout *layout, const ProfBucket *first,
                                const ProfBucket *last, guint bars)
{
    uint64_t size = layout->logarithmic ? 256 : width_of(last);
    if (layout->logarithmic) {
        double octaves = log2(((double)last->high + 1) / MAX((double)first->low, 1));
        while (size > 1 && octaves * (double)size > bars)
            size /= 2;
    } else {
        while ((last->high - first->low) / size >= bars)
            size *= 2;
    }
    return size;
}

static void make_bars(ProfHistogramLayout *layout, const ProfBucket *first, const ProfBucket *last,
                      guint bars)
{
    uint64_t size = choose_bar_size(layout, first, last, bars);
    for (const ProfBucket *bucket = first; bucket <= last; bucket++) {
        ProfBucket bar = bar_around(layout, bucket, size);
        guint count = layout->bar_count;
        if (count == 0 ||
            (bar.low > layout->bars[count - 1].high && count < PROF_HISTOGRAM_MAX_BARS))
            layout->bar_count++;
        add_to(&layout->bars[layout->bar_count - 1], &bar);
    }

    /* A bar or two should not fill the whole axis. */
    const ProfBucket *left = &layout->bars[0], *right = &layout->bars[layout->bar_count - 1];
    double width = (double)width_of(left), span = (double)right->high + 1 - (double)left->low;
    double margin = MAX(width * MIN_BUCKETS_WIDE - span, 0) / 2;
    layout->from = MAX((double)left->low - margin, 0);
    layout->to = (double)right->high + 1 + margin;
}

/* The smallest of 1, 2 or 5 times a power of ten that is at least `value`, and at least 1. */
static double round_step_up(double value)
{
    double power = pow(10, floor(log10(MAX(value, 1))));
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

static ProfTick *add_tick(ProfTick *ticks, guint *count, double value)
{
    ProfTick *tick = &ticks[MIN(*count, PROF_HISTOGRAM_MAX_TICKS - 1)];
    *count = MIN(*count + 1, PROF_HISTOGRAM_MAX_TICKS);
    tick->value = value;
    return tick;
}

static void make_even_ticks(ProfHistogramLayout *layout, guint room)
{
    double unit_ns, step = round_step_up((layout->to - layout->from) / room);
    layout->unit = prof_scale_multiple(layout->scale, layout->to, &unit_ns);
    int decimals = (int)MAX(ceil(log10(unit_ns / step) - 1e-9), 0);
    double first = ceil(layout->from / step);
    for (guint i = 0; i <= room && (first + i) * step <= layout->to; i++) {
        ProfTick *tick =
            add_tick(layout->duration_ticks, &layout->duration_tick_count, (first + i) * step);
        g_snprintf(tick->label.text, sizeof tick->label.text, "%.*f", decimals,
                   tick->value / unit_ns);
    }
}

static void make_decade_ticks(ProfHistogramLayout *layout, guint room)
{
    static const double leads[] = {1, 2, 5};
    double from = MAX(layout->from, 1), decades = log10(layout->to / from);
    guint lead_count = decades * 3 <= room + 1 ? 3 : 1;
    int stride = lead_count == 3 ? 1 : (int)ceil(decades / room);
    for (int power = 0; power < 20; power += stride) {
        for (guint i = 0; i < lead_count; i++) {
            double unit_ns, value = leads[i] * pow(10, power);
            if (value < from || value > layout->to)
                continue;
            const char *unit = prof_scale_multiple(layout->scale, value, &unit_ns);
            ProfTick *tick = add_tick(layout->duration_ticks, &layout->duration_tick_count, value);
            g_snprintf(tick->label.text, sizeof tick->label.text, "%.0f %s", value / unit_ns, unit);
        }
    }
}

static void add_count_tick(ProfHistogramLayout *layout, double count)
{
    static const char *const suffixes[] = {"", "k", "M", "G", "T", "P", "E"};
    ProfTick *tick = add_tick(layout->count_ticks, &layout->count_tick_count, count);
    size_t thousands = 0;
    for (; count >= 1000 && thousands + 1 < G_N_ELEMENTS(suffixes); thousands++)
        count /= 1000;
    g_snprintf(tick->label.text, sizeof tick->label.text, "%g%s", count, suffixes[thousands]);
}

static void make_count_axis(ProfHistogramLayout *layout)
{
    const int room = 4;
    double tallest = 0;
    for (guint i = 0; i < prof_histogram_count_bars(layout); i++)
        tallest =
            MAX(tallest, MAX((double)prof_histogram_bar(layout, i)->count, layout->baseline[i]));

    if (layout->logarithmic) {
        layout->top = round_step_up(MAX(tallest, 10));
        int decades = (int)log10(layout->top + 0.5);
        for (int power = 0; power <= decades; power += decades / (room + 1) + 1)
            add_count_tick(layout, pow(10, power));
    } else {
        double step = round_step_up(tallest / room);
        int steps = (int)ceil(tallest / step);
        layout->top = steps * step;
        for (int i = 0; i <= steps; i++)
            add_count_tick(layout, i * step);
    }
}

/* The bars were made from `figures` and `baseline` merged, so that both share one axis. This moves
 * the baseline's part of each count into `layout->baseline`. */
static void split_off_baseline(ProfHistogramLayout *layout, const ProfFigures *figures,
                               const ProfFigures *baseline)
{
    double weight = (double)prof_bucket_list_sum(figures->buckets) /
                    (double)prof_bucket_list_sum(baseline->buckets);
    for (guint i = 0; i < prof_histogram_count_bars(layout); i++) {
        ProfBucket *bar = (ProfBucket *)prof_histogram_bar(layout, i);
        uint64_t own = bar->count > 0 ? MIN(prof_histogram_count_in(figures, bar), bar->count) : 0;
        layout->baseline[i] = (double)(bar->count - own) * weight;
        bar->count = own;
    }
}

void prof_histogram_lay_out(ProfHistogramLayout *layout, const ProfFigures *figures,
                            const ProfFigures *baseline, ProfScale scale, gboolean logarithmic,
                            guint bars, guint ticks)
{
    *layout = (ProfHistogramLayout){.scale = scale, .logarithmic = logarithmic};
    ProfFigures both = {0};
    ProfBucket body = {.low = UINT64_MAX};
    add_body(&body, figures);
    if (baseline) {
        add_body(&body, baseline);
        prof_abort_if_false(prof_figures_merge(&both, figures) &&
                            prof_figures_merge(&both, baseline));
    }
    layout->logarithmic = logarithmic |= body.high / MAX_LINEAR_RATIO >= MAX(body.low, 1);
    const ProfFigures *drawn = baseline ? &both : figures;
    g_autoptr(GArray) buckets = g_array_new(FALSE, FALSE, sizeof(ProfBucket));
    PROF_FOR_EACH_BUCKET (each, drawn->buckets)
        g_array_append_val(buckets, each.bucket);
    const ProfBucket *first, *last;
    set_outliers_apart(layout, buckets, body, &first, &last);
    layout->below.low = MAX(layout->below.low, drawn->min);
    layout->above.high = MIN(layout->above.high, drawn->max);
    make_bars(layout, first, last, CLAMP(bars, 8, PROF_HISTOGRAM_MAX_BARS - 2));
    if (baseline)
        split_off_baseline(layout, figures, baseline);
    prof_figures_clear(&both);

    /* An axis shorter than a decade has too few round numbers for logarithmic ticks. */
    ticks = CLAMP(ticks, 5, PROF_HISTOGRAM_MAX_TICKS - 2);
    if (logarithmic && layout->to >= 10 * MAX(layout->from, 1))
        make_decade_ticks(layout, ticks);
    else
        make_even_ticks(layout, ticks);
    make_count_axis(layout);
}

#include "snapshot/read/read-series.h"

#include "base/atomics.h"
#include "segment/buckets.h"
#include "segment/ticks.h"
#include "snapshot/read/ring-reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A busy writer is between two updates within a few tries. If it lost its processor in mid-update,
 * the reader must sleep to let it finish. If it was stopped there, it never finishes. */
#define TRIES_PER_SLEEP 200
#define MAX_SLEEPS 100
#define SLEEP_NS 200000
#define HISTOGRAM_TRIES 3
#define CACHE_LINE 64

/* Stands for a metric that has no name in the segment; it only has to differ from time, which is
 * 0. */
#define ANY_METRIC 1

static_assert(2 << PROF_PRECISION_FINE <= PROF_GROUPS_PER_ROW * PROF_GROUP_COLUMNS,
              "a row must fit in its groups");

bool prof_series_reader_init(ProfSeriesReader *reader, ProfSegmentView *view, const ProfRun *run)
{
    size_t max_groups = (size_t)PROF_HISTOGRAM_ROWS * PROF_GROUPS_PER_ROW;
    *reader = (ProfSeriesReader){.view = view,
                                 .run = run,
                                 .sleeps_left = run->state == PROF_RUN_DIED ? 0 : MAX_SLEEPS,
                                 .groups = malloc(max_groups * sizeof(ProfBucketGroup))};
    return reader->groups && prof_suspended_calls_read(&reader->suspended, view, run);
}

void prof_series_reader_clear(ProfSeriesReader *reader)
{
    free(reader->groups);
    prof_suspended_calls_clear(&reader->suspended);
}

/* NULL before version 4. */
static const ProfSegNodeTail *tail_of(const ProfSeriesReader *reader, const ProfSegNode *node)
{
    return prof_segment_view_is_at_least(reader->view, 4)
               ? prof_segment_view_at(reader->view,
                                      prof_segment_view_ref(reader->view, prof_node_tail(node)),
                                      sizeof(ProfSegNodeTail), 1)
               : NULL;
}

/* Without `tail` (nullable), `first` is left alone. */
static bool try_to_copy(const ProfSegNode *node, const ProfSegNodeTail *tail, ProfSegNode *copy,
                        ProfSegCall *first)
{
    copy->sequence = prof_acquire(node->sequence);
    copy->open_since = prof_load(node->open_since);
    copy->total = prof_load(node->total);
    copy->min = prof_load(node->min);
    copy->max = prof_load(node->max);
    copy->squares_low = prof_load(node->squares_low);
    copy->squares_high = prof_load(node->squares_high);
    copy->token = prof_load(node->kind) == PROF_KIND_COUNTER ? prof_load(node->token) : 0;
    copy->max_at = prof_load(node->max_at);
    if (tail)
        *first = (ProfSegCall){prof_load(tail->first.value), prof_load(tail->first.began)};
    prof_fence_after_copy();
    return copy->sequence % 2 == 0 && prof_load(node->sequence) == copy->sequence;
}

/* `first` is (nullable), and is left alone before version 4. */
static bool copy_scalars(ProfSeriesReader *reader, const ProfSegNode *node, ProfSegNode *copy,
                         ProfSegCall *first)
{
    const ProfSegNodeTail *tail = first ? tail_of(reader, node) : NULL;
    for (;; reader->sleeps_left--) {
        for (int i = 0; i < TRIES_PER_SLEEP; i++)
            if (try_to_copy(node, tail, copy, first))
                return true;
        if (reader->sleeps_left == 0 || prof_load(node->flags) & PROF_NODE_IS_TORN)
            return false;
        prof_nap(SLEEP_NS);
    }
}

/* Makes min ≤ mean ≤ max hold, whatever was copied. */
static void clamp(ProfFigures *figures)
{
    if (figures->min > figures->max) {
        figures->min = figures->max;
        figures->inexact = true;
    }
    ProfU128 others = figures->count - 1;
    ProfU128 least = others * figures->min + figures->max;
    ProfU128 most = others * figures->max + figures->min;
    if (figures->total < least || figures->total > most) {
        figures->total = figures->total < least ? least : most;
        figures->inexact = true;
    }
    figures->inexact |= figures->squares < figures->total * figures->min ||
                        figures->squares > figures->total * figures->max;
}

/* Copies columns `first` up to `end`, and returns how many calls they hold. Which buckets are empty
 * is hard to predict, so that takes no branch. */
static uint64_t copy_row(ProfSeriesReader *reader, size_t row, ProfRef ref, const char *counter,
                         uint64_t first, uint64_t end)
{
    uint64_t sum = 0;
    for (uint64_t column = first; column < end;) {
        ProfBucketGroup *group = &reader->groups[reader->group_count];
        *group = (ProfBucketGroup){.row = (uint8_t)row,
                                   .number = (uint8_t)(column / PROF_GROUP_COLUMNS)};
        uint32_t used = 0;
        for (size_t i = column % PROF_GROUP_COLUMNS; i < PROF_GROUP_COLUMNS && column < end;
             i++, column++) {
            uint64_t count = group->counts[i] = prof_bucket_load(ref, counter);
            counter += prof_bucket_size(ref);
            used |= (uint32_t)(count != 0) << i;
            sum += count;
        }
        group->used = used;
        reader->group_count += used != 0;
    }
    return sum;
}

/* Copies the node's buckets into `reader->groups`, and returns how many calls they hold. */
static uint64_t copy_buckets(ProfSeriesReader *reader, const ProfSegNode *node, unsigned precision,
                             const ProfFigures *figures)
{
    reader->group_count = 0;
    if (!prof_segment_view_at(reader->view, prof_segment_view_ref(reader->view, node),
                              sizeof *node + PROF_HISTOGRAM_ROWS * sizeof(ProfRef), 1))
        return 0;

    /* Buckets outside [min, max] can only hold calls that ended after the totals were copied. */
    uint64_t sum = 0;
    size_t first_row = prof_bucket_row(figures->min, precision);
    size_t last_row = prof_bucket_row(figures->max, precision);
    size_t rows =
        prof_segment_view_is_at_least(reader->view, 4) ? PROF_STORED_ROWS : PROF_HISTOGRAM_ROWS;
    /* Rows lie far apart, so their cache misses had better overlap. */
    for (size_t row = first_row; row <= last_row && row < rows; row++) {
        ProfRef ref = prof_load(node->rows[row]);
        uint64_t offset = prof_bucket_offset(ref, prof_bucket_first_column(row, precision));
        if (ref && offset + CACHE_LINE < reader->view->size) {
            __builtin_prefetch(reader->view->base + offset);
            __builtin_prefetch(reader->view->base + offset + CACHE_LINE);
        }
    }
    for (size_t row = first_row; row <= last_row && row < rows; row++) {
        ProfRef ref = prof_acquire(node->rows[row]);
        if (!ref || reader->bytes_read >= (uint64_t)HISTOGRAM_TRIES * reader->view->size)
            continue;
        uint64_t first =
            row == first_row ? figures->min >> row : prof_bucket_first_column(row, precision);
        uint64_t end =
            row == last_row ? (figures->max >> row) + 1 : prof_bucket_end_column(precision);
        uint32_t width = prof_bucket_size(ref);
        const char *counter = prof_segment_view_at(reader->view, prof_bucket_offset(ref, first),
                                                   (end - first) * width, width);
        if (!counter)
            continue;
        reader->bytes_read += (end - first) * width;
        sum += copy_row(reader, row, ref, counter, first, end);
    }
    return sum;
}

static void count_in_bucket(ProfSeriesReader *reader, uint64_t ns)
{
    size_t row = prof_bucket_row(ns, PROF_PRECISION_ZONE), column = ns >> row;
    size_t number = column / PROF_GROUP_COLUMNS;
    ProfBucketGroup *group = reader->groups, *end = group + reader->group_count;
    while (group < end && (group->row < row || (group->row == row && group->number < number)))
        group++;
    if (group == end || group->row != row || group->number != number) {
        memmove(group + 1, group, (size_t)(end - group) * sizeof *group);
        *group = (ProfBucketGroup){.row = (uint8_t)row, .number = (uint8_t)number};
        reader->group_count++;
    }
    group->used |= UINT32_C(1) << column % PROF_GROUP_COLUMNS;
    group->counts[column % PROF_GROUP_COLUMNS]++;
}

/* Adds the calls that the writer has yet to count in buckets. Returns how many it did not find. */
static uint64_t add_queued_calls(ProfSeriesReader *reader, const ProfSegTrack *track,
                                 const ProfSegNode *node, uint64_t missing,
                                 const ProfFigures *figures)
{
    ProfEvent events[PROF_RING_BATCH_SLOTS];
    ProfRef ref = prof_segment_view_ref(reader->view, node);
    size_t count = prof_ring_read_newest(reader->view, track, events, PROF_RING_BATCH_SLOTS);
    while (missing > 0 && count-- > 0) {
        uint64_t ns = events[count].ns;
        if (events[count].node == ref && ns >= figures->min && ns <= figures->max) {
            count_in_bucket(reader, ns);
            missing--;
        }
    }
    return missing;
}

/* Copies the buckets, with the calls still queued in the ring, into `reader->groups`. False if they
 * do not account for every call. */
static bool copy_histogram(ProfSeriesReader *reader, const ProfStoredSeries *series,
                           const ProfFigures *figures)
{
    const ProfSegNode *node = series->node;
    /* If the queued calls have left the ring meanwhile, they have reached the buckets. */
    for (int i = 0; i < HISTOGRAM_TRIES; i++) {
        uint64_t sum = copy_buckets(reader, node,
                                    prof_bucket_precision(series->kind, series->metric), figures);
        /* The buckets may hold calls newer than the totals, but no more than the node has had. */
        prof_fence_after_copy();
        if (sum >= figures->count)
            return sum <= prof_load(node->sequence) / 2 + PROF_RING_BATCH_SLOTS;
        if (series->kind != PROF_KIND_ZONE || series->metric ||
            prof_load(node->flags) & PROF_NODE_LACKS_BUCKETS)
            return false;
        if (add_queued_calls(reader, series->track, node, figures->count - sum, figures) == 0)
            return true;
    }
    return false;
}

/* The count alone would miss a command that was renamed, and replaced by another. */
static bool is_unchanged(const ProfFigures *now, const ProfFigures *earlier)
{
    return earlier && earlier->count == now->count && earlier->total == now->total &&
           earlier->squares == now->squares && earlier->min == now->min &&
           earlier->max == now->max && !earlier->inexact &&
           prof_bucket_list_sum(earlier->buckets) == now->count;
}

bool prof_series_read_buckets(ProfSeriesReader *reader, const ProfStoredSeries *series,
                              const ProfFigures *earlier, ProfFigures *figures)
{
    if (figures->count == 0)
        return true;
    if (is_unchanged(figures, earlier)) {
        figures->buckets = prof_bucket_list_copy(earlier->buckets, reader->pool);
        return figures->buckets != NULL;
    }
    figures->inexact |= !copy_histogram(reader, series, figures);
    figures->buckets =
        prof_bucket_list_new_from_groups(reader->groups, reader->group_count, reader->pool);
    return figures->buckets || reader->group_count == 0;
}

uint64_t prof_series_read_lent(const ProfSeriesReader *reader, const ProfSegNode *node)
{
    const ProfSegNodeTail *tail = tail_of(reader, node);
    return tail ? prof_load(tail->lent) : 0;
}

static void add_open_calls(const ProfSeriesReader *reader, const ProfSegNode *node, uint64_t since,
                           ProfFigures *figures)
{
    const ProfRun *run = reader->run;
    const ProfSegNodeTail *tail = since ? tail_of(reader, node) : NULL;
    uint64_t ended_at = tail ? prof_load(tail->ended_at) : 0;
    figures->open_calls = since != 0;
    figures->inexact |= ended_at > since;
    if (since)
        figures->open =
            prof_ns_between(since > run->from_ticks ? since : run->from_ticks,
                            ended_at > since ? ended_at : run->end_ticks, run->tick_rate);
    prof_suspended_calls_add(&reader->suspended, prof_segment_view_ref(reader->view, node),
                             figures);
}

/* After the min and max. `first` is all zeroes if the segment does not have it. */
static void set_first(const ProfRun *run, ProfSegCall first, ProfFigures *figures)
{
    if (!first.began || first.value < figures->min || first.value > figures->max)
        return;
    figures->has_first = true;
    figures->first = first.value;
    figures->first_at =
        run->started_at + prof_ns_between(run->start_ticks, first.began, run->fixed_rate);
}

static ProfFigures read_totals(ProfSeriesReader *reader, const ProfSegNode *node, ProfSegNode *copy)
{
    const ProfRun *run = reader->run;
    ProfSegCall first = {0};
    ProfFigures figures = {.inexact = !copy_scalars(reader, node, copy, &first)};
    figures.count = copy->sequence / 2;
    if (figures.count == 0)
        return figures;

    figures.total = copy->total;
    figures.min = copy->min;
    figures.max = copy->max;
    figures.max_at = prof_ns_between(run->start_ticks, copy->max_at, run->tick_rate);
    figures.squares = (ProfU128)copy->squares_high << 64 | copy->squares_low;
    clamp(&figures);
    set_first(run, first, &figures);
    return figures;
}

ProfFigures prof_series_read_totals(ProfSeriesReader *reader, const ProfStoredSeries *series)
{
    ProfSegNode copy;
    ProfFigures figures = read_totals(reader, series->node, &copy);
    figures.inexact |= (prof_load(series->node->flags) & PROF_NODE_IS_INEXACT) != 0;
    if (series->kind == PROF_KIND_ZONE && !series->metric) {
        add_open_calls(reader, series->node, copy.open_since, &figures);
        figures.inexact |= (prof_load(series->node->flags) & PROF_NODE_IS_MISNESTED) != 0;
        figures.items = prof_load(series->node->items);
    }
    return figures;
}

ProfFigures prof_series_read_open_call(const ProfSeriesReader *reader, const ProfSegNode *node)
{
    ProfFigures figures = {0};
    add_open_calls(reader, node, prof_load(node->open_since), &figures);
    return figures;
}

static bool add_value(ProfFigures *figures, uint64_t ns)
{
    figures->min = figures->count == 0 || ns < figures->min ? ns : figures->min;
    figures->max = ns > figures->max ? ns : figures->max;
    figures->count++;
    figures->total += ns;
    figures->squares += (ProfU128)ns * ns;
    size_t row = prof_bucket_row(ns, PROF_PRECISION_ZONE);
    ProfBucket bucket = prof_bucket_at(row, ns >> row, 1);
    ProfBucketList *one = prof_bucket_list_new(&bucket, 1);
    bool ok = one && prof_bucket_list_add(&figures->buckets, one);
    prof_bucket_list_unref(one);
    return ok;
}

bool prof_series_read_iterations(ProfSeriesReader *reader, const ProfStoredSeries *series,
                                 const ProfFigures *earlier, ProfFigures *sums)
{
    const ProfSegTrack *track = series->track;
    const ProfSegNode *node = series->node;
    /* The calls that no sum covers are one iteration's only if the track was behind, and stayed
     * there, all the while that they were copied. */
    uint64_t iteration = prof_acquire(track->iteration);
    bool is_behind = !prof_kind_is_command(series->kind) &&
                     iteration < prof_load(prof_segment_view_header(reader->view)->iteration);
    ProfSegNode calls = {0}, closed = {0};
    ProfSegCall first = {0};
    bool is_exact = !is_behind || copy_scalars(reader, node, &calls, &first);
    is_behind &= prof_acquire(track->iteration) == iteration;
    bool lacks_some = prof_load(node->flags) & PROF_NODE_LACKS_ITERATIONS;

    ProfStoredSeries stored = {track,
                               prof_segment_view_node(reader->view, prof_acquire(node->iterations)),
                               PROF_KIND_ZONE, ANY_METRIC};
    *sums = stored.node ? read_totals(reader, stored.node, &closed) : (ProfFigures){0};
    bool ok = prof_series_read_buckets(reader, &stored, earlier, sums);
    if (is_behind && !lacks_some && calls.sequence / 2 > closed.open_since &&
        calls.total >= closed.total) {
        ok = ok && add_value(sums, calls.total - closed.total);
        if (closed.sequence == 0)
            set_first(reader->run, (ProfSegCall){calls.total, first.began}, sums);
    }
    sums->inexact |= !is_exact || lacks_some;
    return ok;
}

bool prof_series_read_values(ProfSeriesReader *reader, const ProfSegNode *node, ProfValues *values)
{
    const ProfRun *run = reader->run;
    ProfSegNode copy;
    bool is_exact = copy_scalars(reader, node, &copy, NULL);
    const ProfSegValues *stored = &copy.values;
    *values = (ProfValues){
        .count = stored->sequence / 2,
        .min = stored->min,
        .max = stored->max,
        .last = stored->last,
        .last_at = run->started_at + prof_ns_between(run->start_ticks, copy.max_at, run->tick_rate),
    };
    const double all[] = {stored->min,   stored->max,        stored->last,
                          stored->total, stored->total_rest, stored->spread};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (!isfinite(all[i]))
            values->count = 0;
    if (values->count == 0 || values->min > values->max) {
        *values = (ProfValues){0};
        return stored->sequence == 0;
    }
    values->total = (long double)stored->total + stored->total_rest;
    values->squares = (long double)stored->spread * stored->spread;
    return is_exact;
}

bool prof_series_read_usage(ProfSeriesReader *reader, const ProfSegNode *node, ProfSegUsage *usage,
                            uint64_t *peak_at)
{
    const ProfRun *run = reader->run;
    ProfSegNode copy;
    bool is_exact = copy_scalars(reader, node, &copy, NULL);
    *usage = copy.usage;
    /* What the program had released, the driver would have freed. */
    if (run->state == PROF_RUN_EXITED)
        usage->live = usage->held;
    *peak_at = prof_ns_between(run->start_ticks, copy.max_at, run->tick_rate);
    return is_exact && !(prof_load(node->flags) & PROF_NODE_IS_INEXACT);
}

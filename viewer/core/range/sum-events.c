#include "core/range/sum-events.h"

#include "core/base/out-of-memory.h"
#include "core/history/open-calls.h"
#include "core/range/map-snapshot.h"
#include "segment/buckets.h"

#define COLUMNS (2U << PROF_PRECISION_FINE)

typedef struct {
    ProfFigures figures;
    GArray *places; /* each call's bucket, as guint16: its row * COLUMNS + its column */
} Sum;

typedef struct {
    Sum time, wait;
    ProfValues values;
    gboolean is_used, has_gaps;
} Tally;

typedef struct {
    ProfHistory *history;
    ProfStretch stretch;
    GPtrArray *tallies; /* or NULL, for each series */
    uint64_t *counts;   /* for each bucket; zeroes between uses */
} Tallier;

static void tally_free(gpointer data)
{
    Tally *tally = data;
    if (!tally)
        return;
    g_clear_pointer(&tally->time.places, g_array_unref);
    g_clear_pointer(&tally->wait.places, g_array_unref);
    g_free(tally);
}

static Tally *tally_of(Tallier *self, const ProfSeries *series)
{
    if (series->number >= self->tallies->len)
        g_ptr_array_set_size(self->tallies, (int)self->history->series->len);
    if (!self->tallies->pdata[series->number])
        self->tallies->pdata[series->number] = g_new0(Tally, 1);
    return self->tallies->pdata[series->number];
}

static void add_call(Sum *sum, uint64_t ns, unsigned precision, ProfMoment at)
{
    ProfFigures *figures = &sum->figures;
    if (figures->count++ == 0) {
        sum->places = g_array_new(FALSE, FALSE, sizeof(guint16));
        figures->min = ns;
    }
    figures->min = MIN(figures->min, ns);
    if (ns >= figures->max) {
        figures->max = ns;
        figures->max_at = (uint64_t)MAX(at, 0);
    }
    figures->total += ns;
    figures->squares += (ProfWide)ns * ns;
    size_t row = prof_bucket_row(ns, precision);
    guint16 place = (guint16)(row * COLUMNS + (ns >> row));
    g_array_append_val(sum->places, place);
}

static void add_open_call(Tallier *self, const ProfRowEvent *call)
{
    const ProfSeries *series = self->history->series->pdata[call->series];
    const ProfHistoryRun *run = self->history->runs->pdata[series->origin.run];
    if (series->kind != PROF_KIND_ZONE)
        return;
    ProfMoment begin = call->end - call->ns, until = MIN(self->stretch.to, run->now);
    if (until <= MAX(begin, self->stretch.from))
        return;
    ProfFigures *figures = &tally_of(self, series)->time.figures;
    figures->open_calls++;
    figures->open += (uint64_t)(until - begin);
    figures->earlier += (uint64_t)MAX(self->stretch.from - begin, 0);
}

static void add_event(Tallier *self, const ProfChunk *chunk, const ProfRowEvent *event)
{
    const ProfSeries *series = self->history->series->pdata[event->series];
    Tally *tally = tally_of(self, series);
    if (series->kind == PROF_KIND_COUNTER) {
        double value = event->value;
        prof_values_merge(&tally->values, &(ProfValues){1, value, value, value,
                                                        (uint64_t)MAX(event->end, 0), value, 0});
        tally->time.figures.count++;
        return;
    }
    ProfMoment begin = event->end - event->ns;
    add_call(&tally->time, (uint64_t)event->ns, prof_bucket_precision(series->kind, 0), begin);
    if (series->kind == PROF_KIND_ZONE)
        tally->time.figures.earlier += (uint64_t)MAX(self->stretch.from - begin, 0);
    else if (prof_kind_is_command(series->kind))
        add_call(&tally->wait, (uint64_t)prof_chunk_command(chunk, event).queue_wait,
                 PROF_PRECISION_ZONE, begin);
}

/* A chunk or so at a time, so that the lock is never held for long. False at the row's end. */
static gboolean add_some(Tallier *self, const ProfRow *row, ProfMoment *done)
{
    PROF_LOCK_HISTORY(self->history);
    ProfCursor at = prof_row_seek(row, *done);
    for (guint count = 0; prof_cursor_event(&at); prof_cursor_next(&at), count++) {
        const ProfRowEvent *event = prof_cursor_event(&at);
        if (event->end > self->stretch.to) {
            add_open_call(self, event);
            return FALSE;
        }
        if (count >= PROF_CHUNK_EVENTS && event->end > *done)
            return TRUE;
        add_event(self, prof_cursor_chunk(&at), event);
        *done = event->end;
    }
    ProfRowEvent open;
    for (guint place = 0; prof_open_calls_next(self->history, row, &place, &open);)
        add_open_call(self, &open);
    return FALSE;
}

static GPtrArray *list_rows(ProfHistory *history)
{
    PROF_LOCK_HISTORY(history);
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < history->lanes->len; i++) {
        const ProfLane *lane = history->lanes->pdata[i];
        for (guint j = 0; j < lane->rows->len; j++)
            if (((ProfRow *)lane->rows->pdata[j])->kind != PROF_ROW_BUSY)
                g_ptr_array_add(rows, lane->rows->pdata[j]);
    }
    return rows;
}

static uint64_t note_gaps(Tallier *self)
{
    ProfHistory *history = self->history;
    PROF_LOCK_HISTORY(history);
    g_autoptr(GHashTable) with_gaps = g_hash_table_new(NULL, NULL);
    uint64_t missing = 0;
    for (guint i = 0; i < history->lanes->len; i++) {
        uint64_t count = prof_lane_count_missing(history->lanes->pdata[i], self->stretch);
        if (count > 0)
            g_hash_table_add(with_gaps, history->lanes->pdata[i]);
        missing += count;
    }
    for (guint i = 0; missing > 0 && i < self->tallies->len; i++) {
        Tally *tally = self->tallies->pdata[i];
        if (tally &&
            g_hash_table_contains(with_gaps, ((ProfSeries *)history->series->pdata[i])->lane))
            tally->has_gaps = TRUE;
    }
    return missing;
}

static int compare_buckets(gconstpointer a, gconstpointer b)
{
    uint64_t first = ((const ProfBucket *)a)->low, second = ((const ProfBucket *)b)->low;
    return (first > second) - (first < second);
}

static void add_sum(Tallier *self, ProfFigures *into, const Sum *sum, gboolean has_gaps)
{
    g_autoptr(GArray) buckets = g_array_new(FALSE, FALSE, sizeof(ProfBucket));
    guint count = sum->places ? sum->places->len : 0;
    for (guint i = 0; i < count; i++)
        self->counts[g_array_index(sum->places, guint16, i)]++;
    for (guint i = 0; i < count; i++) {
        guint place = g_array_index(sum->places, guint16, i);
        ProfBucket bucket = prof_bucket_at(place / COLUMNS, place % COLUMNS, self->counts[place]);
        if (bucket.count > 0)
            g_array_append_val(buckets, bucket);
        self->counts[place] = 0;
    }
    g_array_sort(buckets, compare_buckets);
    ProfFigures figures = sum->figures;
    figures.buckets = (ProfBucket *)buckets->data;
    figures.bucket_count = buckets->len;
    figures.inexact = has_gaps;
    prof_expect_true(prof_figures_merge(into, &figures));
}

static Tally *find_tally(Tallier *self, ProfOrigin origin)
{
    PROF_LOCK_HISTORY(self->history);
    const ProfSeries *series = prof_history_find_series(self->history, origin);
    return series && series->number < self->tallies->len ? self->tallies->pdata[series->number]
                                                         : NULL;
}

static void fill_node(const ProfNode *node, ProfNode *calls, void *data)
{
    Tallier *self = data;
    for (size_t i = 0; i < node->source_count; i++) {
        Tally *tally = find_tally(self, node->sources[i]);
        if (!tally)
            continue;
        tally->is_used = TRUE;
        add_sum(self, &calls->figures, &tally->time, tally->has_gaps);
        prof_values_merge(&calls->values, &tally->values);
        if (tally->wait.figures.count == 0)
            continue;
        if (!calls->metrics)
            calls->metrics = g_memdup2(&(ProfMetric){.name = PROF_METRIC_QUEUE_WAIT, .unit = "ns"},
                                       sizeof(ProfMetric));
        add_sum(self, &calls->metrics->figures, &tally->wait, tally->has_gaps);
    }
}

ProfSnapshot *prof_tally_snapshot(const ProfSnapshot *whole, ProfHistory *history,
                                  ProfStretch stretch, ProfJob *job, uint64_t *missing)
{
    g_autoptr(GPtrArray) tallies = g_ptr_array_new_with_free_func(tally_free);
    g_autofree uint64_t *counts = g_new0(uint64_t, (size_t)PROF_HISTOGRAM_ROWS * COLUMNS);
    Tallier self = {history, stretch, tallies, counts};
    g_autoptr(GPtrArray) rows = list_rows(history);
    const uint64_t steps = 100;
    for (guint i = 0; i < rows->len; i++) {
        for (ProfMoment done = stretch.from; add_some(&self, rows->pdata[i], &done);) {
            double part = (double)(done - stretch.from) / (double)(stretch.to - stretch.from);
            if (!prof_job_report(job, i * steps + (uint64_t)(part * (double)steps),
                                 rows->len * steps))
                return NULL;
        }
    }
    *missing = note_gaps(&self);
    ProfSnapshot *snapshot = prof_derive_snapshot(whole, fill_node, &self);
    for (guint i = 0; i < tallies->len; i++) {
        const Tally *tally = tallies->pdata[i];
        *missing += tally && !tally->is_used ? tally->time.figures.count : 0;
    }
    for (ProfRun *run = snapshot->runs; run; run = run->next)
        run->elapsed = (uint64_t)(stretch.to - stretch.from);
    if (snapshot->runs)
        prof_expect_true(prof_run_add_loss(snapshot->runs, PROF_LOSS_NOT_IN_RANGE, NULL, *missing));
    return snapshot;
}

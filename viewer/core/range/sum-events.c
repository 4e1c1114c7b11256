#include "core/range/sum-events.h"

#include "core/base/call-sum.h"
#include "core/base/out-of-memory.h"
#include "core/range/device-usage.h"
#include "core/range/map-snapshot.h"
#include "segment/buckets.h"

typedef struct {
    uint64_t ns;
    int64_t at; /* from the start of the run */
} Call;

typedef struct {
    ProfCallSum calls;
    Call first; /* of spans, the first to end */
} Sum;

typedef struct {
    Sum time, wait, bytes;
    ProfValues values;
    Call first_span; /* the first to begin, if each was timed up to its end */
    gboolean is_used, has_gaps, is_of_fibers;
} SeriesSums;

typedef struct {
    ProfHistory *history;
    ProfInterval interval;
    GPtrArray *series_sums; /* (element-type SeriesSums) by series number; has NULLs */
    ProfDeviceUsages *usages;
} EventSums;

static void sums_free(gpointer data)
{
    SeriesSums *sums = data;
    if (!sums)
        return;
    prof_call_sum_clear(&sums->time.calls);
    prof_call_sum_clear(&sums->wait.calls);
    prof_call_sum_clear(&sums->bytes.calls);
    g_free(sums);
}

static SeriesSums *sums_of(EventSums *self, const ProfSeries *series)
{
    if (series->number >= self->series_sums->len)
        g_ptr_array_set_size(self->series_sums, (int)self->history->series->len);
    if (!self->series_sums->pdata[series->number])
        self->series_sums->pdata[series->number] = g_new0(SeriesSums, 1);
    return self->series_sums->pdata[series->number];
}

static void keep_if_earlier(Call *earliest, Call call, gboolean is_only)
{
    if (is_only || call.at < earliest->at)
        *earliest = call;
}

/* `at` is as `max_at` has it: from the start of the run, not of the session. */
static void add_call(Sum *sum, uint64_t ns, unsigned precision, int64_t at)
{
    keep_if_earlier(&sum->first, (Call){ns, at}, sum->calls.figures.count == 0);
    prof_call_sum_add(&sum->calls, ns, precision, at);
}

static void add_open_call(EventSums *self, const ProfRowEvent *call)
{
    const ProfSeries *series = self->history->series->pdata[call->series];
    const ProfHistoryRun *run = self->history->runs->pdata[series->origin.run];
    if (series->kind != PROF_KIND_ZONE)
        return;
    ProfTimestamp begin = call->end - call->ns, until = MIN(self->interval.to, run->now);
    if (until <= MAX(begin, self->interval.from))
        return;
    ProfFigures *figures = &sums_of(self, series)->time.calls.figures;
    figures->open_calls++;
    figures->open += (uint64_t)(until - begin);
    figures->earlier += (uint64_t)MAX(self->interval.from - begin, 0);
}

static void add_command(EventSums *self, const ProfSeries *series, uint64_t ns,
                        ProfCommandExtra command, int64_t at)
{
    SeriesSums *sums = sums_of(self, series);
    add_call(&sums->wait, (uint64_t)command.queue_wait, PROF_PRECISION_ZONE, at);
    if (command.has_bytes)
        add_call(&sums->bytes, command.bytes, PROF_PRECISION_ZONE, at);
    const ProfSeries *site =
        prof_history_find_series(self->history, (ProfOrigin){series->origin.run, command.site});
    if (site && site->kind == PROF_KIND_SITE) {
        add_call(&sums_of(self, site)->time, ns, prof_bucket_precision(site->kind, 0), at);
        sums_of(self, site)->is_used = TRUE; /* its command is counted if it is missing */
    }
}

static void add_event(EventSums *self, const ProfEventBlock *block, const ProfRowEvent *event)
{
    const ProfSeries *series = self->history->series->pdata[event->series];
    SeriesSums *sums = sums_of(self, series);
    sums->is_of_fibers = series->kind == PROF_KIND_ZONE && series->is_in_fiber;
    if (series->kind == PROF_KIND_COUNTER) {
        double value = event->value;
        prof_values_merge(&sums->values, &(ProfValues){1, value, value, value,
                                                       (uint64_t)MAX(event->end, 0), value, 0});
        sums->time.calls.figures.count++;
        return;
    }
    ProfTimestamp begin = event->end - event->ns;
    const ProfHistoryRun *run = self->history->runs->pdata[series->origin.run];
    int64_t at = (series->kind == PROF_KIND_SPAN ? event->end : begin) - run->start;
    if (series->kind == PROF_KIND_SPAN)
        keep_if_earlier(&sums->first_span, (Call){(uint64_t)event->ns, begin - run->start},
                        sums->time.calls.figures.count == 0);
    add_call(&sums->time, (uint64_t)event->ns, prof_bucket_precision(series->kind, 0), at);
    if (series->kind == PROF_KIND_ZONE)
        sums->time.calls.figures.earlier += (uint64_t)MAX(self->interval.from - begin, 0);
    else if (prof_kind_is_command(series->kind))
        add_command(self, series, (uint64_t)event->ns, prof_block_command(block, event), at);
}

/* Adds about one block's events, so that the lock is never held for long. FALSE once the row is
 * done. */
static gboolean add_some(EventSums *self, const ProfRow *row, ProfTimestamp *done)
{
    PROF_LOCK_HISTORY(self->history);
    ProfCursor at = prof_row_seek(row, *done);
    for (guint count = 0; prof_cursor_event(&at); prof_cursor_next(&at), count++) {
        const ProfRowEvent *event = prof_cursor_event(&at);
        if (count >= PROF_BLOCK_EVENTS && event->end > *done)
            return TRUE;
        if (row->lane->kind == PROF_KIND_DEVICE)
            prof_device_usages_add(self->usages, row, event);
        if (event->end > self->interval.to) {
            add_open_call(self, event);
            return FALSE;
        }
        if (!prof_row_is_memory(row))
            add_event(self, prof_cursor_block(&at), event);
        *done = event->end;
    }
    ProfRowEvent open;
    for (guint place = 0; prof_history_next_open_call(self->history, row, &place, &open);)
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
            if (prof_row_has_calls(lane->rows->pdata[j]))
                g_ptr_array_add(rows, lane->rows->pdata[j]);
    }
    return rows;
}

static uint64_t note_gaps(EventSums *self)
{
    ProfHistory *history = self->history;
    PROF_LOCK_HISTORY(history);
    g_autoptr(GHashTable) with_gaps = g_hash_table_new(NULL, NULL);
    uint64_t missing = 0;
    for (guint i = 0; i < history->lanes->len; i++) {
        uint64_t count = prof_lane_count_missing(history->lanes->pdata[i], self->interval);
        if (count > 0)
            g_hash_table_add(with_gaps, history->lanes->pdata[i]);
        missing += count;
    }
    for (guint i = 0; missing > 0 && i < self->series_sums->len; i++) {
        SeriesSums *sums = self->series_sums->pdata[i];
        if (sums &&
            g_hash_table_contains(with_gaps, ((ProfSeries *)history->series->pdata[i])->lane))
            sums->has_gaps = TRUE;
    }
    return missing;
}

static void add_sum(ProfFigures *into, Sum *sum, gboolean has_gaps)
{
    ProfFigures *figures = prof_call_sum_get(&sum->calls);
    figures->inexact = has_gaps;
    prof_abort_if_false(prof_figures_merge(into, figures));
}

static SeriesSums *find_sums(EventSums *self, ProfOrigin origin)
{
    PROF_LOCK_HISTORY(self->history);
    const ProfSeries *series = prof_history_find_series(self->history, origin);
    return series && series->number < self->series_sums->len
               ? self->series_sums->pdata[series->number]
               : NULL;
}

/* An event does not say whether its span was timed, and so counts from its begin, or came from
 * prof_record(), and counts from its end. The first is known only if that makes no difference. */
static void find_first(Sum *sum, const SeriesSums *sums, const ProfNode *node)
{
    gboolean is_span = node->kind == PROF_KIND_SPAN;
    if (sums->has_gaps || sum->calls.figures.count == 0 ||
        (is_span && sum->first.ns != sums->first_span.ns))
        return;
    uint64_t started_at = prof_node_run(node)->started_at;
    sum->calls.figures.has_first = true;
    sum->calls.figures.first = sum->first.ns;
    sum->calls.figures.first_at = is_span ? 0 : started_at + (uint64_t)sum->first.at;
}

static void add_metric(ProfNodeFields *calls, ProfMetric metric, Sum *sum, gboolean has_gaps)
{
    if (sum->calls.figures.count == 0)
        return;
    ProfMetric **link = &calls->metrics;
    while (*link && !g_str_equal((*link)->name, metric.name))
        link = &(*link)->next;
    if (!*link)
        *link = g_memdup2(&metric, sizeof metric);
    add_sum(&(*link)->figures, sum, has_gaps);
}

static void fill_node(const ProfNode *node, ProfNodeFields *calls, void *data)
{
    EventSums *self = data;
    if (node->kind == PROF_KIND_USAGE) {
        calls->figures = prof_device_usages_get(self->usages, node);
        return;
    }
    for (size_t i = 0; i < calls->origin_count; i++) {
        SeriesSums *sums = find_sums(self, calls->origins[i]);
        if (!sums)
            continue;
        sums->is_used = TRUE;
        /* Events say neither what a zone lent to others, nor which fibers were suspended. */
        calls->figures.inexact |= node->figures->self_shift != 0 || sums->is_of_fibers;
        find_first(&sums->time, sums, node);
        find_first(&sums->wait, sums, node);
        find_first(&sums->bytes, sums, node);
        add_sum(&calls->figures, &sums->time, sums->has_gaps);
        prof_values_merge(&calls->values, &sums->values);
        if (prof_kind_is_tally(node->kind))
            continue;
        add_metric(calls, (ProfMetric){.name = PROF_METRIC_QUEUE_WAIT, .unit = "ns"}, &sums->wait,
                   sums->has_gaps);
        add_metric(calls, (ProfMetric){.name = PROF_METRIC_BYTES, .unit = "B"}, &sums->bytes,
                   sums->has_gaps);
    }
}

ProfSnapshot *prof_sum_events(const ProfSnapshot *whole, ProfHistory *history,
                              ProfInterval interval, ProfJob *job, uint64_t *missing)
{
    g_autoptr(GPtrArray) series_sums = g_ptr_array_new_with_free_func(sums_free);
    g_autoptr(ProfDeviceUsages) usages = prof_device_usages_new(history, interval);
    EventSums self = {history, interval, series_sums, usages};
    g_autoptr(GPtrArray) rows = list_rows(history);
    const uint64_t steps = 100;
    for (guint i = 0; i < rows->len; i++) {
        for (ProfTimestamp done = interval.from; add_some(&self, rows->pdata[i], &done);) {
            double part = (double)(done - interval.from) / (double)(interval.to - interval.from);
            if (!prof_job_report(job, i * steps + (uint64_t)(part * (double)steps),
                                 rows->len * steps))
                return NULL;
        }
    }
    *missing = note_gaps(&self);
    ProfSnapshot *snapshot = prof_map_snapshot(whole, fill_node, &self);
    for (guint i = 0; i < series_sums->len; i++) {
        const SeriesSums *sums = series_sums->pdata[i];
        *missing += sums && !sums->is_used ? sums->time.calls.figures.count : 0;
    }
    for (ProfRun *run = snapshot->runs; run; run = run->next)
        run->elapsed = (uint64_t)(interval.to - interval.from);
    if (snapshot->runs)
        prof_abort_if_false(
            prof_run_add_loss(snapshot->runs, PROF_LOSS_NOT_IN_RANGE, NULL, *missing));
    return snapshot;
}

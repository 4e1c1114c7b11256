#include "core/history/history.h"

/* How many of a device's busy intervals are held back from its row, since late commands of other
 * queues may still join them. */
#define UNSETTLED_INTERVALS 1024

static void count_series_bytes(ProfHistory *history, gssize change)
{
    history->bytes += (size_t)change;
    history->series_bytes += (size_t)change;
}

static void forget_kept_calls(ProfHistory *history, ProfSeries *series)
{
    count_series_bytes(history, -(gssize)prof_kept_calls_clear(&series->kept));
}

/* Until the next reset, the series' calls are then only in the rows. */
static void refuse_kept_calls(ProfHistory *history, ProfSeries *series)
{
    forget_kept_calls(history, series);
    series->kept = PROF_KEPT_CALLS_REFUSED;
}

static gboolean keeps_too_many_calls(const ProfHistory *history)
{
    return history->series_bytes > (history->is_buffer ? 0 : history->max_bytes / 2);
}

static void series_free(gpointer series)
{
    prof_kept_calls_clear(&((ProfSeries *)series)->kept);
    g_free(series);
}

static void run_free(gpointer run)
{
    g_ptr_array_unref(((ProfHistoryRun *)run)->series);
    g_free(run);
}

ProfHistory *prof_history_new(void)
{
    ProfHistory *history = g_new(ProfHistory, 1);
    *history =
        (ProfHistory){.runs = g_ptr_array_new_with_free_func(run_free),
                      .lanes = g_ptr_array_new_with_free_func((GDestroyNotify)prof_lane_free),
                      .series = g_ptr_array_new_with_free_func(series_free),
                      .names = g_string_chunk_new(4096),
                      .max_bytes = PROF_DEFAULT_HISTORY_BYTES,
                      .by_age = g_sequence_new(NULL),
                      .pin = PROF_NO_INTERVAL,
                      .pinned = g_ptr_array_new(),
                      .matches = g_byte_array_new()};
    g_mutex_init(&history->mutex);
    return history;
}

ProfHistory *prof_history_new_buffer(size_t max_bytes)
{
    ProfHistory *history = prof_history_new();
    history->max_bytes = max_bytes;
    history->is_buffer = TRUE;
    return history;
}

void prof_history_free(ProfHistory *history)
{
    g_ptr_array_unref(history->runs);
    g_ptr_array_unref(history->lanes);
    g_ptr_array_unref(history->series);
    g_sequence_free(history->by_age);
    g_ptr_array_unref(history->pinned);
    g_string_chunk_free(history->names);
    g_clear_pointer(&history->resume_places, g_hash_table_unref);
    g_byte_array_unref(history->matches);
    g_mutex_clear(&history->mutex);
    g_free(history);
}

ProfHistoryRun *prof_history_obtain_run(ProfHistory *history, guint number)
{
    while (history->runs->len <= number) {
        ProfHistoryRun *run = g_new0(ProfHistoryRun, 1);
        run->series = g_ptr_array_new();
        run->reset_at = -PROF_MAX_TIMESTAMP;
        g_ptr_array_add(history->runs, run);
    }
    return history->runs->pdata[number];
}

void prof_history_set_now(ProfHistory *history, ProfHistoryRun *run, ProfTimestamp now)
{
    gboolean goes_back = now < run->now;
    run->now = now;
    history->now = goes_back ? now : MAX(history->now, now);
    for (guint i = 0; goes_back && i < history->runs->len; i++)
        history->now = MAX(history->now, ((ProfHistoryRun *)history->runs->pdata[i])->now);
}

ProfSeries *prof_history_add_series(ProfHistory *history, ProfOrigin origin, ProfKind kind,
                                    const char *name, ProfSeries *parent)
{
    g_autofree char *key = prof_search_key_for(name);
    ProfSeries *series = g_new(ProfSeries, 1);
    *series = (ProfSeries){.number = history->series->len,
                           .origin = origin,
                           .kind = kind,
                           .depth = parent ? parent->depth + 1 : 0,
                           .is_in_fiber = parent && parent->is_in_fiber,
                           .name = g_string_chunk_insert_const(history->names, name),
                           .search_key = g_string_chunk_insert_const(history->names, key),
                           .parent = parent,
                           .lane = parent ? parent->lane
                                          : prof_lane_new(kind, origin.run, history->series->len),
                           .kept = PROF_KEPT_CALLS_EMPTY};
    g_ptr_array_add(history->series, series);

    if (!parent)
        g_ptr_array_add(history->lanes, series->lane);
    else if (kind == PROF_KIND_ZONE && !series->is_in_fiber)
        series->row = prof_lane_obtain_row(series->lane, PROF_ROW_ZONES, 0, parent->depth);
    else if (kind == PROF_KIND_COUNTER)
        series->row = prof_lane_counter_row(series->lane, series->name);

    GPtrArray *by_place = prof_history_obtain_run(history, origin.run)->series;
    guint place = origin.node / PROF_NODE_ALIGNMENT;
    guint new_places = place < by_place->len ? 0 : place + 1 - by_place->len;
    g_ptr_array_set_size(by_place, (int)(by_place->len + new_places));
    if (!history->is_buffer)
        count_series_bytes(history, (gssize)(sizeof *series + (new_places + 1) * sizeof(gpointer)));
    return by_place->pdata[place] = series;
}

ProfSeries *prof_history_add_anchor(ProfHistory *history, ProfOrigin origin, ProfSeries *parent,
                                    guint depth, gboolean is_in_fiber)
{
    ProfSeries *anchor = prof_history_add_series(history, origin, PROF_KIND_ANCHOR, "", parent);
    anchor->depth = CLAMP(depth, parent->depth, PROF_MAX_DEPTH);
    anchor->is_in_fiber = is_in_fiber;
    return anchor;
}

const char *prof_history_keep_text(ProfHistory *history, const char *text)
{
    return text ? g_string_chunk_insert_const(history->names, text) : NULL;
}

ProfRow *prof_history_iteration_row(ProfHistory *history, ProfLane *lane, ProfSeries *span)
{
    if (!g_str_equal(span->name, PROF_ITERATION_SPAN))
        return NULL;
    if (!history->iterations)
        history->iterations = prof_lane_obtain_row(lane, PROF_ROW_ITERATIONS, 0, 0);
    return span->row = history->iterations->lane->run == lane->run ? history->iterations : NULL;
}

void prof_history_note_reset(ProfHistory *history, ProfHistoryRun *run, ProfTimestamp at)
{
    run->reset_at = at;
    for (guint i = 0; i < run->series->len; i++)
        if (run->series->pdata[i])
            forget_kept_calls(history, run->series->pdata[i]);
}

static int compare_ages(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    ProfTimestamp first = ((const ProfEventBlock *)a)->age_key,
                  second = ((const ProfEventBlock *)b)->age_key;
    return (first > second) - (first < second);
}

static void insert_by_age(ProfHistory *history, ProfEventBlock *block, ProfTimestamp last_end)
{
    block->age_key = last_end;
    g_sequence_insert_sorted(history->by_age, block, compare_ages, NULL);
}

static void recount(ProfHistory *history, ProfEventBlock *block)
{
    history->bytes -= block->bytes;
    block->bytes = prof_block_measure(block);
    history->bytes += block->bytes;
}

static void append(ProfHistory *history, ProfRow *row, ProfRowEvent event, const void *extra,
                   size_t extra_size)
{
    if (G_UNLIKELY(!row->open_block)) {
        if (prof_row_grow(row)->count == 0)
            insert_by_age(history, row->open_block, event.end);
        recount(history, row->open_block);
    }
    ProfEventBlock *block = row->open_block;
    ProfRowEvent *stored = prof_row_append(row, row->kind, event.end, event.ns, event.series);
    if (row->kind == PROF_ROW_WAITS && prof_wait_state(&event) == PROF_THREAD_RUNNABLE)
        block->runnable_sum += event.ns;
    else if (!prof_row_has_calls(row))
        block->sum += event.ns;
    if (extra_size > 0) {
        stored->extra = prof_block_add_extra(block, extra, extra_size);
        recount(history, block);
    }
}

void prof_history_add_call(ProfHistory *history, ProfRow *row, ProfRowEvent event,
                           const void *extra, size_t extra_size)
{
    append(history, row, event, extra, extra_size);
    history->event_count++;
    event.end = row->last_end;
    if (event.end >= ((ProfHistoryRun *)history->runs->pdata[row->lane->run])->reset_at)
        prof_history_keep_call(history, row, event, extra, extra_size);
}

void prof_history_keep_call(ProfHistory *history, ProfRow *row, ProfRowEvent event,
                            const void *extra, size_t extra_size)
{
    ProfSeries *series = history->series->pdata[event.series];
    if (prof_kept_calls_are_refused(&series->kept))
        return;
    gssize change = prof_kept_calls_add(&series->kept, series->row,
                                        (ProfStoredCall){row, event, extra}, extra_size);
    count_series_bytes(history, change);
    if (keeps_too_many_calls(history))
        refuse_kept_calls(history, series);
}

void prof_history_add_busy(ProfHistory *history, ProfLane *lane, ProfInterval command)
{
    prof_lane_add_busy(lane, command);
    if (lane->recently_busy->len < 2 * UNSETTLED_INTERVALS)
        return;
    ProfRow *row = prof_lane_obtain_row(lane, PROF_ROW_BUSY, 0, 0);
    for (guint i = 0; i < UNSETTLED_INTERVALS; i++) {
        ProfInterval busy = g_array_index(lane->recently_busy, ProfInterval, i);
        int64_t ns = busy.to - MAX(busy.from, row->last_end);
        if (ns > 0)
            append(history, row, (ProfRowEvent){.end = busy.to, .ns = ns}, NULL, 0);
    }
    g_array_remove_range(lane->recently_busy, 0, UNSETTLED_INTERVALS);
}

void prof_history_add_wait(ProfHistory *history, ProfLane *lane, ProfInterval wait,
                           ProfThreadState state)
{
    if (!lane->waits)
        lane->waits = prof_lane_obtain_row(lane, PROF_ROW_WAITS, 0, 0);
    int64_t ns = MIN(wait.to - MAX(wait.from, lane->waits->last_end), PROF_MAX_TIMESTAMP);
    if (ns > 0)
        append(history, lane->waits, (ProfRowEvent){.end = wait.to, .ns = ns, .series = state},
               NULL, 0);
}

static void discard(ProfHistory *history, ProfEventBlock *block)
{
    ProfRow *row = block->row;
    guint count = prof_row_has_calls(row) ? block->count : 0;
    ProfGap gap = {PROF_GAP_DISCARDED, block->events[0].end, block->last_end,
                   prof_row_is_memory(row) ? 0 : count, FALSE};
    if (row->kind == PROF_ROW_WAITS)
        prof_lane_note_discarded_waits(row->lane, (ProfInterval){block->earliest, block->last_end},
                                       history->pin);
    else
        prof_lane_note_discarded(row->lane, gap, history->pin);
    history->event_count -= count;
    history->bytes -= block->bytes;
    prof_row_remove(row, block);
}

/* However much the series and the checkpoints take, events get half of the limit. */
static size_t room_for_blocks(const ProfHistory *history)
{
    return history->max_bytes -
           MIN(history->series_bytes + history->reserved_bytes, history->max_bytes / 2);
}

void prof_history_trim(ProfHistory *history)
{
    while (history->bytes - history->series_bytes > room_for_blocks(history) &&
           !g_sequence_is_empty(history->by_age)) {
        GSequenceIter *oldest = g_sequence_get_begin_iter(history->by_age);
        ProfEventBlock *block = g_sequence_get(oldest);
        g_sequence_remove(oldest);
        if (block->last_end > block->age_key) {
            insert_by_age(history, block, block->last_end);
        } else if (prof_interval_touches(history->pin, block->earliest, block->last_end) &&
                   history->pinned_bytes + block->bytes <= room_for_blocks(history) / 2) {
            history->pinned_bytes += block->bytes;
            g_ptr_array_add(history->pinned, block);
        } else {
            discard(history, block);
        }
    }
}

static void unpin(ProfHistory *history)
{
    for (guint i = 0; i < history->pinned->len; i++) {
        ProfEventBlock *block = history->pinned->pdata[i];
        insert_by_age(history, block, block->last_end);
    }
    g_ptr_array_set_size(history->pinned, 0);
    history->pinned_bytes = 0;
}

void prof_history_set_limit(ProfHistory *history, size_t bytes)
{
    PROF_LOCK_HISTORY(history);
    gboolean grows = bytes > history->max_bytes;
    history->max_bytes = bytes;
    for (guint i = history->series->len; i-- > 0;) {
        ProfSeries *series = history->series->pdata[i];
        if (keeps_too_many_calls(history))
            refuse_kept_calls(history, series);
        else if (grows && prof_kept_calls_are_refused(&series->kept))
            series->kept = PROF_KEPT_CALLS_EMPTY;
    }
    unpin(history);
    prof_history_trim(history);
}

void prof_history_reserve(ProfHistory *history, size_t bytes)
{
    PROF_LOCK_HISTORY(history);
    history->reserved_bytes = MAX(history->reserved_bytes, bytes);
}

void prof_history_pin(ProfHistory *history, ProfInterval interval)
{
    PROF_LOCK_HISTORY(history);
    history->pin = interval;
    unpin(history);
}

ProfInterval prof_history_get_extent(ProfHistory *history)
{
    PROF_LOCK_HISTORY(history);
    ProfInterval extent = {history->now, history->now};
    for (guint i = 0; i < history->lanes->len; i++) {
        const ProfLane *lane = history->lanes->pdata[i];
        for (guint j = 0; j < lane->rows->len; j++) {
            ProfCursor first = {.row = lane->rows->pdata[j]};
            if (prof_cursor_block(&first))
                extent.from = MIN(extent.from, prof_cursor_block(&first)->earliest);
        }
    }
    ProfTimestamp start = MIN(history->now, 0);
    for (guint i = 0; i < history->runs->len; i++)
        start = MIN(start, ((ProfHistoryRun *)history->runs->pdata[i])->start);
    extent.from = MAX(extent.from, start);
    return extent;
}

void prof_history_search(ProfHistory *history, const ProfSearch *search)
{
    if (history->search_stamp != search->stamp)
        g_byte_array_set_size(history->matches, 0);
    history->search_stamp = search->stamp;
    guint known = history->matches->len;
    g_byte_array_set_size(history->matches, history->series->len);
    for (guint i = known; i < history->series->len; i++)
        history->matches->data[i] =
            prof_search_matches(search, ((ProfSeries *)history->series->pdata[i])->search_key);
}

gboolean prof_history_block_matches(const ProfHistory *history, ProfEventBlock *block)
{
    if (block->search_stamp != history->search_stamp) {
        block->has_match = FALSE;
        block->searched = 0;
    }
    block->search_stamp = history->search_stamp;
    while (block->searched < block->count && !block->has_match)
        block->has_match = history->matches->data[block->events[block->searched++].series];
    return block->has_match;
}

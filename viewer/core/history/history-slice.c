#include "core/history/history-slice.h"

static void lane_clear(gpointer data)
{
    ProfLaneSlice *lane = data;
    g_array_unref(lane->gaps);
    g_array_unref(lane->open_zones);
    g_ptr_array_unref(lane->blocks);
    g_ptr_array_unref(lane->waits);
    g_array_unref(lane->discarded_waits);
}

static ProfLaneSlice copy_lane(const ProfLane *lane)
{
    ProfLaneSlice copy = {lane,
                          lane->label,
                          lane->ring,
                          g_array_copy(lane->gaps),
                          g_array_copy(lane->open_zones),
                          g_ptr_array_new_with_free_func(prof_block_unref),
                          g_ptr_array_new_with_free_func(prof_block_unref),
                          g_array_copy(lane->discarded_waits)};
    g_array_append_vals(copy.gaps, lane->discarded->data, lane->discarded->len);
    for (guint i = 0; i < lane->rows->len; i++) {
        const ProfRow *row = lane->rows->pdata[i];
        for (guint j = 0; row->kind != PROF_ROW_BUSY && j < row->blocks->len; j++)
            g_ptr_array_add(row == lane->waits ? copy.waits : copy.blocks,
                            prof_block_ref_or_copy(row->blocks->pdata[j]));
    }
    return copy;
}

static ProfHistorySlice *copy_rows(const ProfHistory *history)
{
    ProfHistorySlice slice = {g_array_new(FALSE, FALSE, sizeof(ProfHistoryRun)),
                              g_ptr_array_new(),
                              g_array_new(FALSE, FALSE, sizeof(ProfLaneSlice)),
                              g_ptr_array_new_with_free_func(prof_block_unref),
                              history->event_count,
                              FALSE};
    for (guint i = 0; i < history->runs->len; i++)
        g_array_append_vals(slice.runs, history->runs->pdata[i], 1);
    g_ptr_array_extend(slice.series, history->series, NULL, NULL);
    g_array_set_clear_func(slice.lanes, lane_clear);
    for (guint i = 0; i < history->lanes->len; i++) {
        ProfLaneSlice lane = copy_lane(history->lanes->pdata[i]);
        g_array_append_val(slice.lanes, lane);
        slice.has_waits |= lane.waits->len > 0 || lane.discarded_waits->len > 0;
    }
    return g_memdup2(&slice, sizeof slice);
}

static gboolean is_only_kept(const ProfStoredCall *all, const ProfStoredCall *call)
{
    if (!call->row || call->row->lane->discarded->len == 0)
        return FALSE;
    for (const ProfStoredCall *other = all; other < call; other++)
        if (other->row == call->row && other->event.end == call->event.end &&
            other->event.ns == call->event.ns)
            return FALSE;
    ProfCursor at = prof_row_seek(call->row, call->event.end - 1);
    return !prof_cursor_event(&at) || prof_cursor_event(&at)->end != call->event.end;
}

static int compare_ends(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
    ProfTimestamp first = ((const ProfStoredCall *)a)->event.end,
                  second = ((const ProfStoredCall *)b)->event.end;
    return (first > second) - (first < second);
}

static void copy_kept_calls(GPtrArray *blocks, const ProfSeries *series)
{
    ProfStoredCall calls[PROF_KEPT_CALLS];
    for (guint i = 0; i < PROF_KEPT_CALLS; i++)
        calls[i] = prof_kept_calls_get(&series->kept, series->row, i);
    g_qsort_with_data(calls, PROF_KEPT_CALLS, sizeof *calls, compare_ends, NULL);
    ProfEventBlock *block = NULL;
    for (const ProfStoredCall *call = calls; call < calls + PROF_KEPT_CALLS; call++) {
        if (!is_only_kept(calls, call))
            continue;
        if (!block || block->row != call->row)
            g_ptr_array_add(blocks, block = prof_block_new(call->row, PROF_KEPT_CALLS));
        ProfRowEvent event = {
            .end = call->event.end, .ns = call->event.ns, .series = series->number};
        if (call->extra)
            event.extra = prof_block_add_extra(block, call->extra,
                                               call->row->kind == PROF_ROW_COMMANDS
                                                   ? sizeof(ProfCommandExtra)
                                                   : strlen(call->extra) + 1);
        block->events[block->count++] = event;
    }
}

ProfHistorySlice *prof_history_slice_copy(ProfHistory *history)
{
    PROF_LOCK_HISTORY(history);
    ProfHistorySlice *slice = copy_rows(history);
    for (guint i = 0; i < history->series->len; i++)
        if (((ProfSeries *)history->series->pdata[i])->kept.slots)
            copy_kept_calls(slice->kept, history->series->pdata[i]);
    return slice;
}

ProfHistorySlice *prof_history_slice_steal(ProfHistory *history)
{
    PROF_LOCK_HISTORY(history);
    ProfHistorySlice *slice = copy_rows(history);
    for (guint i = 0; i < history->lanes->len; i++) {
        ProfLane *lane = history->lanes->pdata[i];
        g_array_set_size(lane->gaps, 0);
        g_array_set_size(lane->discarded, 0);
        g_array_set_size(lane->discarded_waits, 0);
        for (guint j = 0; j < lane->rows->len; j++) {
            ProfRow *row = lane->rows->pdata[j];
            row->open_block = NULL;
            g_ptr_array_set_size(row->blocks, 0);
        }
    }
    g_sequence_remove_range(g_sequence_get_begin_iter(history->by_age),
                            g_sequence_get_end_iter(history->by_age));
    history->bytes = history->event_count = 0;
    return slice;
}

void prof_history_slice_free(ProfHistorySlice *slice)
{
    g_array_unref(slice->runs);
    g_ptr_array_unref(slice->series);
    g_array_unref(slice->lanes);
    g_ptr_array_unref(slice->kept);
    g_free(slice);
}

#include "core/history/waits.h"

/* Perf events leave out waits of under 20 µs, which could be much of a shorter call. */
#define MIN_EXACT_CALL_NS 100000
#define MIN_ESTIMATED_CALL_NS 20000000 /* two looks of a sampler on a timer */

/* The parts of one wait can be this far apart by rounding. Waking and waiting again takes longer.
 */
#define SLACK_NS 500

static const ProfWaitCoverage *coverage_of(const ProfHistory *history, const ProfLane *lane)
{
    return &((const ProfHistoryRun *)history->runs->pdata[lane->run])->waits;
}

ProfStateTimes prof_waits_measure(const ProfHistory *history, const ProfLane *lane,
                                  ProfInterval interval)
{
    ProfStateTimes times = {.is_estimate =
                                coverage_of(history, lane)->source == PROF_SAMPLED_BY_TIMER};
    ProfCursor at = lane->waits ? prof_row_seek(lane->waits, interval.from) : (ProfCursor){0};
    for (const ProfRowEvent *wait;
         at.row && (wait = prof_cursor_event(&at)) && wait->end - wait->ns < interval.to;) {
        const ProfEventBlock *block = prof_cursor_block(&at);
        if (block->earliest >= interval.from && block->last_end <= interval.to) {
            times.ns[PROF_THREAD_BLOCKED] += block->sum;
            times.ns[PROF_THREAD_RUNNABLE] += block->runnable_sum;
            prof_cursor_next_block(&at);
        } else {
            times.ns[prof_wait_state(wait)] +=
                MIN(wait->end, interval.to) - MAX(wait->end - wait->ns, interval.from);
            prof_cursor_next(&at);
        }
    }
    times.ns[PROF_THREAD_RUNNING] = interval.to - interval.from - times.ns[PROF_THREAD_BLOCKED] -
                                    times.ns[PROF_THREAD_RUNNABLE];
    return times;
}

gboolean prof_waits_split_call(ProfHistory *history, const ProfCall *call, ProfStateTimes *times)
{
    if (call->kind != PROF_KIND_ZONE || call->state == PROF_CALL_OPEN || !call->series ||
        call->series->is_in_fiber)
        return FALSE;
    PROF_LOCK_HISTORY(history);
    const ProfLane *lane = call->series->lane;
    ProfInterval interval = {call->begin, call->end};
    if (!prof_wait_coverage_includes(coverage_of(history, lane), interval) ||
        prof_lane_lacks_waits(lane, interval))
        return FALSE;
    *times = prof_waits_measure(history, lane, interval);
    return call->end - call->begin >=
           (times->is_estimate ? MIN_ESTIMATED_CALL_NS : MIN_EXACT_CALL_NS);
}

/* A wait is reported late, so the thread may have been in one ever since it last
 * ended a wait or a zone. */
static ProfTimestamp last_seen(const ProfLane *lane, ProfTimestamp until)
{
    ProfTimestamp last = -PROF_MAX_TIMESTAMP;
    for (guint i = 0; i < lane->rows->len; i++) {
        const ProfRow *row = lane->rows->pdata[i];
        if (row->kind != PROF_ROW_ZONES && row->kind != PROF_ROW_WAITS)
            continue;
        ProfCursor at = prof_row_seek(row, until);
        if (prof_cursor_back(&at))
            last = MAX(last, prof_cursor_event(&at)->end);
    }
    return last;
}

/* Before its first zone, a thread has no track for its waits. */
static ProfTimestamp first_seen(const ProfLane *lane)
{
    ProfTimestamp first = PROF_MAX_TIMESTAMP;
    for (guint i = 0; i < lane->rows->len; i++) {
        ProfCursor at = {.row = lane->rows->pdata[i]};
        if ((at.row->kind == PROF_ROW_ZONES || at.row == lane->waits) && prof_cursor_block(&at))
            first = MIN(first, prof_cursor_block(&at)->earliest);
    }
    return first;
}

static void cut_out(GArray *intervals, const ProfGap *gap)
{
    for (guint i = intervals->len; i-- > 0;) {
        ProfInterval whole = g_array_index(intervals, ProfInterval, i);
        ProfInterval before = {whole.from, MIN(whole.to, gap->from)},
                     after = {MAX(whole.from, gap->to), whole.to};
        g_array_remove_index(intervals, i);
        if (after.from < after.to)
            g_array_insert_val(intervals, i, after);
        if (before.from < before.to)
            g_array_insert_val(intervals, i, before);
    }
}

GArray *prof_waits_list_known(const ProfHistory *history, const ProfLane *lane)
{
    const ProfWaitCoverage *coverage = coverage_of(history, lane);
    GArray *known = g_array_new(FALSE, FALSE, sizeof(ProfInterval));
    ProfTimestamp first = first_seen(lane);
    for (guint i = 0; i < coverage->count; i++) {
        ProfInterval each = coverage->intervals[i];
        each.from = MAX(each.from, first);
        each.to = last_seen(lane, each.to);
        if (each.from < each.to)
            g_array_append_val(known, each);
    }
    for (guint i = 0; i < lane->discarded_waits->len; i++)
        cut_out(known, &g_array_index(lane->discarded_waits, ProfGap, i));
    return known;
}

ProfThreadState prof_waits_find(const ProfLane *lane, ProfTimestamp timestamp, ProfInterval *whole)
{
    ProfCursor at = lane->waits ? prof_row_seek(lane->waits, timestamp) : (ProfCursor){0};
    const ProfRowEvent *wait = at.row ? prof_cursor_event(&at) : NULL, *part;
    if (!wait || wait->end - wait->ns > timestamp)
        return PROF_THREAD_RUNNING;
    *whole = (ProfInterval){wait->end - wait->ns, wait->end};
    for (ProfCursor back = at; prof_cursor_back(&back) && (part = prof_cursor_event(&back)) &&
                               prof_wait_state(part) == prof_wait_state(wait) &&
                               whole->from - part->end <= SLACK_NS;)
        whole->from = part->end - part->ns;
    for (; (part = prof_cursor_event(&at)) && prof_wait_state(part) == prof_wait_state(wait) &&
           part->end - part->ns - whole->to <= SLACK_NS;
         prof_cursor_next(&at))
        whole->to = part->end;
    return prof_wait_state(wait);
}

ProfSampleSource prof_waits_get_source(ProfHistory *history)
{
    PROF_LOCK_HISTORY(history);
    ProfSampleSource source = PROF_SAMPLED_NEVER;
    for (guint i = 0; i < history->lanes->len && source != PROF_SAMPLED_BY_TIMER; i++) {
        const ProfLane *lane = history->lanes->pdata[i];
        if (lane->waits)
            source = coverage_of(history, lane)->source;
    }
    return source;
}

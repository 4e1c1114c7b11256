#include "core/live/event-decoder.h"

#include "base/atomics.h"
#include "segment/ticks.h"

#include <math.h>

static ProfMoment bounded(__int128 ns)
{
    return (ProfMoment)CLAMP(ns, -PROF_LAST_MOMENT, PROF_LAST_MOMENT);
}

ProfMoment prof_filer_moment(const ProfFiler *filer, uint64_t ticks)
{
    __int128 since = (__int128)(int64_t)(ticks - filer->anchor_ticks) * filer->rate;
    return bounded(filer->anchor + (since >> PROF_RATE_SHIFT));
}

ProfFiler prof_filer_start(ProfHistory *history, guint run_number, ProfSegmentView *view,
                           const ProfRun *run, uint64_t first_start)
{
    return (ProfFiler){.history = history,
                       .run_number = run_number,
                       .view = view,
                       .anchor_ticks = run->start_ticks,
                       .rate = run->tick_rate,
                       .anchor = bounded((__int128)run->started_at - first_start)};
}

void prof_filer_set_rate(ProfFiler *filer, uint64_t rate, uint64_t now)
{
    if (rate == filer->rate)
        return;
    filer->anchor = prof_filer_moment(filer, now);
    filer->anchor_ticks = now;
    filer->rate = rate;
}

static ProfSeries *obtain_series(ProfFiler *filer, ProfRef ref, guint depth_left)
{
    ProfOrigin origin = {filer->run_number, ref};
    ProfSeries *series = prof_history_find_series(filer->history, origin);
    const ProfSegNode *node = series ? NULL : prof_segment_view_node(filer->view, ref);
    if (!node || depth_left == 0)
        return series;

    ProfKind kind = prof_load(node->kind);
    if (kind == PROF_KIND_THREAD || kind == PROF_KIND_DEVICE)
        return prof_history_add_series(filer->history, origin, kind, "", NULL);
    ProfRef outer = prof_load(node->parent);
    ProfSeries *parent = outer < ref ? obtain_series(filer, outer, depth_left - 1) : NULL;
    if (!parent || parent->depth > PROF_MAX_DEPTH || !prof_kind_may_contain(parent->kind, kind))
        return NULL;

    g_autofree char *name = g_malloc(PROF_TEXT_SIZE);
    gboolean is_named = prof_segment_view_text(filer->view, prof_seg_node_name(node), name);
    return prof_history_add_series(filer->history, origin, kind, is_named ? name : PROF_OTHER,
                                   parent);
}

ProfSeries *prof_filer_series(ProfFiler *filer, ProfRef ref)
{
    ProfSeries *known =
        prof_history_find_series(filer->history, (ProfOrigin){filer->run_number, ref});
    return G_LIKELY(known) ? known : obtain_series(filer, ref, PROF_MAX_DEPTH + 2);
}

ProfStretch prof_filer_stretch(const ProfFiler *filer, const ProfSeries *series,
                               const ProfEvent *event)
{
    ProfMoment moment = prof_filer_moment(filer, event->begin_ticks);
    int64_t ns = series->kind == PROF_KIND_COUNTER ? 0 : bounded(event->ns);
    return series->kind == PROF_KIND_SPAN ? (ProfStretch){moment - ns, moment}
                                          : (ProfStretch){moment, moment + ns};
}

void prof_filer_add(ProfFiler *filer, ProfLane *lane, ProfSeries *series, const ProfEvent *event)
{
    ProfHistory *history = filer->history;
    ProfStretch call = prof_filer_stretch(filer, series, event);
    ProfRowEvent stored = {.end = call.to, .ns = call.to - call.from, .series = series->number};
    /* A newer rate must not change the order in which a thread's zones ended. */
    if (series->kind == PROF_KIND_ZONE)
        lane->last_zone_end = stored.end = MAX(stored.end, lane->last_zone_end + 1);
    lane->last_end = MAX(lane->last_end, stored.end);
    if (prof_kind_is_command(series->kind)) {
        guint queue = prof_lane_queue_number(lane, event->queue_tag);
        ProfCommandExtra extra = {bounded(event->queue_wait), event->enqueued_in};
        prof_filer_series(filer, event->enqueued_in);
        prof_history_add_call(history, prof_lane_free_row(lane, PROF_ROW_COMMANDS, queue, call),
                              stored, &extra, sizeof extra);
        prof_history_add_busy(history, lane, call);
        return;
    }

    if (series->kind == PROF_KIND_COUNTER)
        stored.value = isfinite(event->value) ? event->value : 0;
    ProfRow *row = series->row;
    if (!row && series->kind == PROF_KIND_SPAN &&
        !(row = prof_history_iteration_row(history, lane, series)))
        row = prof_lane_free_row(lane, PROF_ROW_SPANS, 0, call);
    if (row)
        prof_history_add_call(history, row, stored, event->note,
                              event->note ? strlen(event->note) + 1 : 0);
}

/* This loop decides whether the viewer keeps up with a busy thread. */
void prof_filer_add_plain_zones(const ProfFiler *filer, ProfLane *lane, ProfRingCopy *copy)
{
    const ProfHistoryRun *run = filer->history->runs->pdata[filer->run_number];
    const GPtrArray by_place = *run->series;
    const ProfFiler clock = *filer;
    const ProfSegSlot *first = copy->slots + copy->at, *slot = first;
    ProfMoment end = lane->last_zone_end;
    for (const ProfSegSlot *stop = copy->slots + copy->end; slot < stop; slot++) {
        guint place = slot->tag / PROF_NODE_ALIGNMENT;
        ProfSeries *series = place < by_place.len ? by_place.pdata[place] : NULL;
        ProfMoment next_end = MAX(prof_filer_moment(&clock, slot->value) + slot->ns, end + 1);
        if (!prof_slot_is_short(slot) || !series ||
            !prof_series_add_plain_zone(series, next_end, slot->ns))
            break;
        end = next_end;
    }
    copy->at += (size_t)(slot - first);
    filer->history->event_count += (size_t)(slot - first);
    lane->last_zone_end = end;
    lane->last_end = MAX(lane->last_end, end);
}

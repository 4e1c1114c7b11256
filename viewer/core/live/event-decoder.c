#include "core/live/event-decoder.h"

#include "base/atomics.h"
#include "segment/ticks.h"
#include "snapshot/read/read-name.h"
#include "snapshot/read/read-site.h"
#include "snapshot/text/variant-fields.h"

#include <math.h>

ProfTimestamp prof_event_decoder_timestamp(const ProfEventDecoder *decoder, uint64_t ticks)
{
    __int128 since = (__int128)(int64_t)(ticks - decoder->anchor_ticks) * decoder->rate;
    return prof_timestamp_clamp(decoder->anchor + (since >> PROF_RATE_SHIFT));
}

ProfEventDecoder prof_event_decoder_start(ProfHistory *history, guint run_number,
                                          ProfSegmentView *view, const ProfRun *run,
                                          uint64_t first_start)
{
    return (ProfEventDecoder){.history = history,
                              .run_number = run_number,
                              .view = view,
                              .anchor_ticks = run->start_ticks,
                              .rate = run->tick_rate,
                              .anchor =
                                  prof_timestamp_clamp((__int128)run->started_at - first_start)};
}

void prof_event_decoder_set_rate(ProfEventDecoder *decoder, uint64_t rate, uint64_t now)
{
    if (rate == decoder->rate)
        return;
    decoder->anchor = prof_event_decoder_timestamp(decoder, now);
    decoder->anchor_ticks = now;
    decoder->rate = rate;
}

static ProfSeries *add_site(ProfEventDecoder *decoder, ProfOrigin origin, ProfSeries *command,
                            ProfRef frames)
{
    char scratch[PROF_TEXT_SIZE];
    ProfSite site;
    if (!prof_read_site(decoder->view, frames, scratch, &site))
        prof_site_set(&site, "", PROF_OTHER);
    ProfSeries *series =
        prof_history_add_series(decoder->history, origin, PROF_KIND_SITE, site.function, command);
    series->location = prof_history_keep_text(decoder->history, site.location);
    return series;
}

static ProfSeries *obtain_series(ProfEventDecoder *decoder, ProfRef ref, guint depth_left)
{
    ProfOrigin origin = {decoder->run_number, ref};
    ProfSeries *series = prof_history_find_series(decoder->history, origin);
    const ProfSegNode *node = series ? NULL : prof_segment_view_node(decoder->view, ref);
    if (!node || depth_left == 0)
        return series;

    ProfKind kind = prof_load(node->kind);
    if (kind == PROF_KIND_THREAD || kind == PROF_KIND_DEVICE)
        return prof_history_add_series(decoder->history, origin, kind, "", NULL);
    ProfRef outer = prof_load(node->parent);
    ProfSeries *parent = outer < ref ? obtain_series(decoder, outer, depth_left - 1) : NULL;
    if (!parent || parent->depth > PROF_MAX_DEPTH || !prof_seg_kind_may_contain(parent->kind, kind))
        return NULL;
    if (kind == PROF_KIND_ANCHOR)
        return prof_history_add_anchor(decoder->history, origin, parent, prof_load(node->depth),
                                       prof_seg_node_name(node) != PROF_ANCHOR_PATH);

    if (parent->kind == PROF_KIND_SITE)
        return add_site(decoder, origin, parent, prof_seg_node_name(node));
    /* A device's memory is the one tally with events, and they are those of a counter. */
    if (prof_kind_is_tally(kind) && kind != PROF_KIND_USAGE && kind != PROF_KIND_SITE)
        return NULL;
    kind = kind == PROF_KIND_USAGE ? PROF_KIND_COUNTER : kind;
    g_autofree char *text = g_malloc(PROF_TEXT_SIZE);
    gboolean is_named = prof_read_name(decoder->view, prof_seg_node_name(node), text);
    g_autofree char *description = kind == PROF_KIND_KERNEL ? g_malloc0(PROF_TEXT_SIZE) : NULL;
    if (description)
        prof_read_description(decoder->view, prof_seg_node_name(node), description);
    series = prof_history_add_series(decoder->history, origin, kind,
                                     is_named ? prof_kernel_title(text, description) : PROF_OTHER,
                                     parent);
    if (kind == PROF_KIND_KERNEL && prof_load(node->variant) &&
        prof_read_name(decoder->view, prof_load(node->variant), text))
        series->variant = prof_history_keep_text(decoder->history, text);
    return series;
}

ProfSeries *prof_event_decoder_series(ProfEventDecoder *decoder, ProfRef ref)
{
    ProfSeries *known =
        prof_history_find_series(decoder->history, (ProfOrigin){decoder->run_number, ref});
    return G_LIKELY(known) ? known : obtain_series(decoder, ref, PROF_MAX_DEPTH + 3);
}

ProfInterval prof_event_decoder_interval(const ProfEventDecoder *decoder, const ProfSeries *series,
                                         const ProfEvent *event)
{
    ProfTimestamp timestamp = prof_event_decoder_timestamp(decoder, event->begin_ticks);
    int64_t ns = series->kind == PROF_KIND_COUNTER ? 0 : prof_timestamp_clamp(event->ns);
    return series->kind == PROF_KIND_SPAN ? (ProfInterval){timestamp - ns, timestamp}
                                          : (ProfInterval){timestamp, timestamp + ns};
}

void prof_event_decoder_add(ProfEventDecoder *decoder, ProfLane *lane, ProfSeries *series,
                            const ProfEvent *event)
{
    ProfHistory *history = decoder->history;
    ProfInterval call = prof_event_decoder_interval(decoder, series, event);
    ProfRowEvent stored = {.end = call.to, .ns = call.to - call.from, .series = series->number};
    /* A newer rate must not change the order in which a thread's zones ended. */
    if (series->kind == PROF_KIND_ZONE)
        lane->last_zone_end = stored.end = MAX(stored.end, lane->last_zone_end + 1);
    prof_lane_note_end(lane, series->row, stored.end);
    if (prof_kind_is_command(series->kind)) {
        guint queue = prof_lane_queue_number(lane, event->queue_tag);
        ProfCommandExtra extra = {.queue_wait = prof_timestamp_clamp(event->queue_wait),
                                  .enqueued_in = event->enqueued_in,
                                  .site = event->site,
                                  .bytes = event->bytes,
                                  .has_bytes = event->has_bytes,
                                  .direction = event->direction};
        prof_event_decoder_series(decoder, event->enqueued_in);
        if (event->site)
            prof_event_decoder_series(decoder, event->site);
        prof_history_add_call(history,
                              prof_lane_obtain_vacant_row(lane, PROF_ROW_COMMANDS, queue, call),
                              stored, &extra, sizeof extra);
        prof_history_add_busy(history, lane, call);
        return;
    }

    if (series->kind == PROF_KIND_COUNTER)
        stored.value = isfinite(event->value) ? event->value : 0;
    ProfRow *row = series->row;
    if (!row && prof_kind_is_timed(series->kind) &&
        !(row = prof_history_iteration_row(history, lane, series)))
        row = prof_lane_obtain_vacant_row(lane, PROF_ROW_SPANS, 0, call);
    if (row)
        prof_history_add_call(history, row, stored, event->note,
                              event->note ? strlen(event->note) + 1 : 0);
}

/* This loop decides whether the viewer keeps up with a busy thread. */
void prof_event_decoder_add_plain_zones(const ProfEventDecoder *decoder, ProfLane *lane,
                                        ProfRingCopy *copy)
{
    const ProfHistoryRun *run = decoder->history->runs->pdata[decoder->run_number];
    const GPtrArray by_place = *run->series;
    const ProfSegSlot *first = copy->slots + copy->at, *slot = first,
                      *stop = copy->slots + copy->end;
    if (first == stop || decoder->rate > INT64_MAX)
        return;
    /* Counted from the first slot, a timestamp needs only 64 bits, and comes out the same. */
    const uint64_t base_ticks = first->value;
    const int64_t rate = (int64_t)decoder->rate;
    const int64_t fraction = (uint32_t)((base_ticks - decoder->anchor_ticks) * decoder->rate);
    const ProfTimestamp base = prof_event_decoder_timestamp(decoder, base_ticks);
    if (ABS(base) > PROF_MAX_TIMESTAMP / 2)
        return;
    ProfTimestamp end = lane->last_zone_end;
    for (int64_t since; slot < stop; slot++) {
        guint place = slot->tag / PROF_NODE_ALIGNMENT;
        if (G_UNLIKELY(!prof_slot_is_short(slot) || place >= by_place.len ||
                       !by_place.pdata[place] ||
                       __builtin_mul_overflow((int64_t)(slot->value - base_ticks), rate, &since) ||
                       __builtin_add_overflow(since, fraction, &since)))
            break;
        ProfTimestamp next_end = MAX(base + (since >> PROF_RATE_SHIFT) + slot->ns, end + 1);
        if (G_UNLIKELY(!prof_series_add_plain_zone(by_place.pdata[place], next_end, slot->ns)))
            break;
        end = next_end;
    }
    copy->at += (size_t)(slot - first);
    decoder->history->event_count += (size_t)(slot - first);
    lane->last_zone_end = end;
    lane->last_end = MAX(lane->last_end, end);
}

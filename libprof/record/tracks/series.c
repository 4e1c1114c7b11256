#include "record/tracks/series.h"

#include "record/store/losses.h"
#include "record/tracks/histogram.h"
#include "record/tracks/iterations.h"
#include "record/tracks/totals.h"

#include <string.h>

/* The hot path leaves histograms for later: in a batch their cache misses overlap. */
void prof_series_end_batch(ProfTrack *track)
{
    char *base = prof_arena_base;
    const ProfSegSlot *first = prof_ring_slot(&track->cursor, track->cursor.batch_start);
    const ProfSegSlot *end = prof_ring_slot(&track->cursor, track->shared.ring.head);
    for (const ProfSegSlot *slot = first; slot != end; slot++)
        prof_histogram_add_inline(base, (ProfSegNode *)(base + slot->tag), slot->ns,
                                  PROF_PRECISION_ZONE);
    if (track->shared.iteration > 0)
        for (const ProfSegSlot *slot = first; slot != end; slot++)
            prof_iterations_mark_changed(track, (ProfSegNode *)(base + slot->tag));
    track->cursor.batch_start = track->shared.ring.head;
}

static bool count_if_in_range(ProfSegNode *node, uint64_t value)
{
    if (value >= PROF_MAX_VALUE || value > UINT64_MAX - node->total) {
        prof_store(node->open_since, 0);
        prof_count_loss(PROF_LOSS_OUT_OF_RANGE, prof_seg_node_name(node));
        return false;
    }
    prof_histogram_add(node, value);
    return true;
}

/* Returns how many slots it took. */
static size_t encode_note(ProfSegSlot *slots, const char *note)
{
    size_t count = 0;
    for (size_t at = 0, length = strlen(note); at < length; at += PROF_SLOT_TEXT_BYTES) {
        char bytes[PROF_SLOT_TEXT_BYTES] = "";
        memcpy(bytes, note + at, length - at < sizeof bytes ? length - at : sizeof bytes);
        ProfSegSlot *slot = &slots[count++];
        slot->tag = PROF_SLOT_MORE;
        memcpy(&slot->value, bytes, sizeof slot->value);
        memcpy(&slot->ns, bytes + sizeof slot->value, sizeof slot->ns);
    }
    return count;
}

/* A zone that is filed elsewhere is still no part of the self of the zone that it ran inside. */
static void charge_encloser(ProfTrack *track, const ProfSegNode *zone, ProfRef metric,
                            uint64_t value)
{
    if (zone->kind != PROF_KIND_ZONE || !prof_zone_path_anchor(zone))
        return;
    const ProfSegNode *outer = prof_zone_outer(zone);
    if (outer->depth > 0 &&
        (outer = prof_track_find(track, outer->parent, prof_metric_key(outer, metric))))
        prof_increase(prof_node_tail(outer)->lent, value);
}

/* `at` is the moment that the ring and `max_at` give for the call. */
static void add_call(ProfTrack *track, ProfSegNode *node, ProfSegCall call, uint64_t at,
                     const char *note)
{
    uint64_t ns = call.value;
    if (!count_if_in_range(node, ns))
        return;
    bool is_short = !note && ns <= UINT32_MAX;
    unsigned type = is_short ? PROF_SLOT_SHORT : note ? PROF_SLOT_NOTED : PROF_SLOT_LONG;
    ProfSegSlot event[PROF_RING_MAX_EVENT_SLOTS];
    event[0] = (ProfSegSlot){at, prof_ref_of(node) | type, is_short ? (uint32_t)ns : 0};
    event[1] = (ProfSegSlot){ns, PROF_SLOT_MORE, 0};
    size_t length = is_short ? 1 : 2 + (note ? encode_note(event + 2, note) : 0);
    prof_series_end_batch(track);
    prof_ring_put(&track->shared.ring, &track->cursor, event, length);
    prof_totals_update(node, call, at, 0);
    charge_encloser(track, node, 0, ns);
    if (track->shared.iteration > 0)
        prof_iterations_mark_changed(track, node);
}

void prof_series_add_call(ProfTrack *track, ProfSegNode *node, uint64_t begin, uint64_t ns,
                          const char *note)
{
    add_call(track, node, (ProfSegCall){ns, begin}, begin, note);
}

void prof_series_add_span(ProfTrack *track, ProfSegNode *node, uint64_t began, uint64_t now,
                          uint64_t ns)
{
    add_call(track, node, (ProfSegCall){ns, began}, now, NULL);
}

bool prof_series_add_value(ProfSegNode *node, uint64_t begin, uint64_t value)
{
    bool in_range = count_if_in_range(node, value);
    if (in_range)
        prof_totals_add(node, begin, value);
    return in_range;
}

void prof_series_add_metric(ProfTrack *track, ProfSegNode *node, const ProfSegNode *zone,
                            uint64_t value)
{
    if (prof_series_add_value(node, zone->open_since, value))
        charge_encloser(track, zone, node->metric, value);
}

void prof_series_clear(ProfSegNode *node)
{
    if (node->sequence > 0 && prof_kind_has_histogram(node->kind))
        prof_histogram_clear(node);
    prof_totals_set(node, &(ProfSegNode){.min = UINT64_MAX});
    prof_store(node->flags, node->flags & PROF_NODE_IS_OWN_METRIC);
    prof_store(node->items, 0);
}

#include "record/zones/open-zones.h"

#include "record/instruments/readings.h"
#include "record/store/clock.h"
#include "record/store/lock.h"
#include "record/store/losses.h"
#include "record/thread/active-time.h"
#include "record/thread/notes.h"
#include "record/thread/skipped-zones.h"
#include "record/thread/thread.h"
#include "record/tracks/long-calls.h"
#include "record/tracks/series.h"
#include "record/zones/anchors.h"

/* The hot path has no branch of its own for long calls: a lower limit takes them off it. */
static __attribute__((noinline)) void switch_long_calls(void)
{
    prof_lock();
    uint64_t now = prof_clock_now();
    if (prof_long_calls_must_switch(now) && prof_load(prof_hot_path.short_ticks)) {
        bool are_wanted = !prof_header()->long_calls_since;
        uint64_t long_ticks = ((uint64_t)PROF_LONG_CALL_NS << PROF_RATE_SHIFT) / prof_clock_rate();
        prof_store(prof_header()->long_calls_since, 0);
        prof_store(prof_hot_path.short_ticks, are_wanted ? long_ticks + 1 : PROF_SHORT_TICKS);
        prof_publish(prof_header()->long_calls_since, are_wanted ? now : 0);
    }
    prof_unlock();
}

void prof_open_zones_end_innermost(uint64_t now)
{
    ProfSegNode *zone = prof_thread.zone;
    /* A reset came after `now` was read, and has moved the zone's start. */
    if (now < zone->open_since)
        now = prof_clock_now();
    prof_clock_refine(now);
    if (zone->open_since && prof_zone_has_ended_elsewhere(zone)) {
        now = prof_exchange(prof_node_tail(zone)->ended_at, 0);
        prof_node_set_flag(zone, PROF_NODE_IS_MISNESTED);
        prof_instruments_abandon(zone);
    }
    uint64_t ns = prof_ns_between(zone->open_since, now, prof_clock_rate());
    /* The processor's counter has restarted, as in a suspend; or a signal handler has ended the
     * zone. The call is then counted as a loss. */
    if (zone->open_since > now + PROF_SHORT_TICKS || !zone->open_since)
        ns = UINT64_MAX;
    bool has_extras = zone->token & PROF_TOKEN_HAS_EXTRAS;
    if (has_extras) {
        prof_instruments_end(zone, ns);
        prof_skipped_end_inside(zone);
    }
    if (prof_thread_is_in_fiber())
        prof_active_time_end(zone, now);
    if (ns >= PROF_LONG_CALL_NS)
        prof_long_calls_add(prof_thread.track, zone, ns);
    prof_series_add_call(prof_thread.track, zone, zone->open_since, ns,
                         has_extras ? prof_notes_end(zone, ns) : NULL);
    prof_node_tail(zone)->frame = 0;
    prof_thread_continue_in(prof_zone_outer(zone));
    if (!prof_zone_path_anchor(zone))
        prof_thread.hint = &zone->sibling_hint;
    if (prof_long_calls_must_switch(now))
        switch_long_calls();
}

void prof_open_zones_end_inside(const ProfSegNode *outer, uint64_t now)
{
    prof_thread.dropped = 0;
    while (prof_thread.zone != outer) {
        if (!prof_thread.zone->open_since || !prof_zone_has_ended_elsewhere(prof_thread.zone))
            prof_count_loss(PROF_LOSS_LEFT_OPEN, prof_seg_node_name(prof_thread.zone));
        prof_node_set_flag(prof_thread.zone, PROF_NODE_IS_MISNESTED);
        prof_open_zones_end_innermost(now);
    }
}

static const ProfSegNode *find_base(const ProfSegNode *zone)
{
    while (zone->depth > 0)
        zone = prof_zone_outer(zone);
    return zone;
}

void prof_open_zones_end_all(void)
{
    prof_open_zones_end_inside(find_base(prof_thread.zone), prof_clock_now());
    prof_skipped_end_inside(prof_thread.zone);
}

ProfOpenCall prof_open_call_of(const ProfSegNode *zone)
{
    return (ProfOpenCall){prof_seg_node_name(zone),
                          zone->location,
                          prof_anchors_given_path(zone),
                          zone->token,
                          zone->open_since,
                          prof_node_tail(zone)->frame};
}

bool prof_open_zones_reopen(const ProfOpenCall *call)
{
    ProfSegNode *zone = prof_track_child(
        prof_thread.track, prof_anchors_parent_for(call->given_path), PROF_KIND_ZONE, call->name);
    if (!zone) {
        prof_count_loss(PROF_LOSS_MEMORY, 0);
        return false;
    }
    if (!zone->location)
        prof_publish(zone->location, call->location);
    prof_node_tail(zone)->frame = call->frame;
    prof_store(prof_node_tail(zone)->ended_at, 0);
    prof_store(zone->token, call->token);
    prof_store(zone->open_since, call->since);
    prof_thread_continue_in(zone);
    return true;
}

void prof_open_zones_move(const ProfTrack *old_track, ProfSegNode *zone)
{
    ProfOpenCall call = prof_open_call_of(zone);
    prof_store(zone->open_since, 0);
    prof_node_tail(zone)->frame = 0;
    if (!prof_open_zones_reopen(&call) || prof_thread.zone == zone)
        return;
    prof_store(prof_node_tail(prof_thread.zone)->ended_at,
               prof_exchange(prof_node_tail(zone)->ended_at, 0));
    prof_instruments_move(old_track, zone);
    prof_notes_add(prof_thread.zone, prof_notes_peek(old_track, zone));
    prof_notes_discard(old_track, zone);
    /* With no finished call in the old node, its items are this call's. */
    if (zone->sequence == 0) {
        prof_increase(prof_thread.zone->items, zone->items);
        prof_store(zone->items, 0);
    }
}

ProfSegNode *prof_open_zones_find_innermost(const ProfTrack *track)
{
    ProfSegNode *innermost = prof_track_root(track);
    PROF_FOR_EACH_NODE (node, track)
        if (prof_node_is_zone_time(node) && node->open_since && node->depth > innermost->depth &&
            find_base(node) == prof_track_root(track))
            innermost = node;
    return innermost;
}

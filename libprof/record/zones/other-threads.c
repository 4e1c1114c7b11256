#include "record/zones/other-threads.h"

#include "record/store/clock.h"
#include "record/store/losses.h"
#include "record/thread/skipped-zones.h"
#include "record/zones/open-zones.h"

static ProfSegNode *next_node(const ProfSegNode *node)
{
    ProfRef next = prof_acquire(node->next);
    return next ? prof_at(next) : NULL;
}

static bool is_open_zone(const ProfSegNode *node)
{
    return prof_node_is_zone_time(node) && prof_load(node->open_since);
}

static ProfSegNode *find_open(const ProfTrack *track, uint64_t token)
{
    ProfSegNode *node = prof_track_root(track);
    while (node && !(is_open_zone(node) && prof_token_of(node) == token))
        node = next_node(node);
    return node;
}

/* A begin checks for ended scopes only when its hint is wrong, which costs the hot path nothing. So
 * each hint that the thread could be at is made wrong. */
static void spoil_hints(const ProfTrack *track)
{
    for (ProfSegNode *node = next_node(prof_track_root(track)); node; node = next_node(node)) {
        if (is_open_zone(node))
            prof_store(node->child_hint, track->shared.root);
        if (prof_node_is_zone_time(node) && is_open_zone(prof_at(node->parent)))
            prof_store(node->sibling_hint, track->shared.root);
    }
}

static void keep_oldest(ProfTrack *track, uint64_t token)
{
    uint64_t *oldest =
        token & PROF_TOKEN_IS_DROPPED ? &track->dropped_elsewhere : &track->skipped_elsewhere;
    uint64_t seen = prof_load(*oldest);
    while ((!seen || token < seen) && !prof_swap_if(*oldest, seen, token))
        continue;
    prof_publish(track->search_limit, 0);
}

void prof_other_threads_end_scope(uint64_t token)
{
    uint64_t now = prof_clock_now();
    for (ProfRef ref = prof_acquire(prof_header()->first_track); ref;) {
        ProfTrack *track = prof_at(ref);
        ref = prof_acquire(track->shared.next);
        if (prof_load(track->token_base) != prof_token_base(token))
            continue;
        ProfSegNode *zone = find_open(track, token);
        if (zone) {
            prof_count_loss(PROF_LOSS_OTHER_THREAD, prof_seg_node_name(zone));
            prof_store(prof_node_tail(zone)->ended_at, now);
            prof_publish(track->search_limit, 0);
            spoil_hints(track);
            return;
        }
        keep_oldest(track, token);
    }
}

/* Those that began inside them go too, as when a scope ends out of order. */
static void remove_unrecorded(void)
{
    uint64_t skipped = prof_exchange(prof_thread.track->skipped_elsewhere, 0),
             dropped = prof_exchange(prof_thread.track->dropped_elsewhere, 0);
    ProfUnrecordedZones *stack = prof_thread_unrecorded();
    /* The oldest may have been closed by name already, and hide later ones that are piling up. */
    bool removes =
        skipped && (prof_skipped_find_token(skipped) || stack->skipped_count >= PROF_MAX_DEPTH);
    while (removes && stack->skipped_count > 0 &&
           stack->skipped[stack->skipped_count - 1].token >= skipped) {
        stack->skipped_count--;
        prof_thread.dropped = 0;
    }
    if (dropped && (uint32_t)dropped < prof_thread.dropped)
        prof_thread.dropped = (uint32_t)dropped;
}

/* Ends the scopes that are over, and moves the zones that are still open inside them outwards. A
 * zone only ever moves to a smaller depth, whose node has been vacated by then. */
static void remove_from(const ProfRef *zones, unsigned count)
{
    ProfSegNode *outer = prof_zone_outer(prof_at(zones[0]));
    for (unsigned i = 0; i < count; i++) {
        ProfSegNode *zone = prof_at(zones[i]);
        if (prof_zone_has_ended_elsewhere(zone)) {
            prof_thread.zone = zone;
            prof_open_zones_end_innermost(prof_clock_now());
            continue;
        }
        prof_thread_continue_in(outer);
        prof_open_zones_move(prof_thread.track, zone);
        if (prof_thread.zone != outer)
            prof_node_set_flag(prof_thread.zone, PROF_NODE_IS_MISNESTED);
        outer = prof_thread.zone;
    }
    prof_thread_continue_in(outer);
}

void prof_other_threads_remove_ended(void)
{
    if (prof_exchange(prof_thread.track->search_limit, prof_header()->capacity) > 0)
        return;
    remove_unrecorded();
    ProfRef zones[PROF_MAX_DEPTH];
    unsigned count = prof_zone_get_open(prof_thread.zone, zones), first = 0;
    while (first < count && !prof_zone_has_ended_elsewhere(prof_at(zones[first])))
        first++;
    if (first == count)
        return;
    /* Zones that are in no tree cannot move. */
    if (prof_thread.dropped || prof_thread_unrecorded()->skipped_count > 0)
        prof_open_zones_end_inside(prof_zone_outer(prof_at(zones[first])), prof_clock_now());
    else
        remove_from(zones + first, count - first);
}

void prof_other_threads_end_here(ProfSegNode *zone)
{
    prof_store(prof_node_tail(zone)->ended_at, prof_clock_now());
    prof_publish(prof_thread.track->search_limit, 0);
    prof_other_threads_catch_up();
}

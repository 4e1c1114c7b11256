#include "record/tracks/track.h"

#include "record/store/lock.h"
#include "record/store/names.h"
#include "record/store/settings.h"

#include <string.h>

#define FIRST_CHAIN_COUNT 16
#define ENDED_LISTS 256

static ProfTrack *last_track;
static ProfTrack *ended[ENDED_LISTS]; /* by the hash of their name */

void prof_tracks_reset(void)
{
    last_track = NULL;
    memset(ended, 0, sizeof ended);
}

ProfSegNode *prof_node_new(ProfKind kind, ProfRef name)
{
    ProfSegNode *node = prof_arena_alloc(
        prof_kind_has_histogram(kind) ? PROF_TIMED_NODE_SIZE : sizeof *node, PROF_NODE_ALIGNMENT);
    if (node) {
        node->kind = kind;
        node->name_key = prof_name_key(name);
        node->min = kind == PROF_KIND_USAGE ? 0 : UINT64_MAX;
    }
    return node;
}

static ProfTrack *append_track(ProfKind kind, ProfRef name, uint32_t flags)
{
    ProfTrack *track =
        prof_arena_alloc(sizeof *track + FIRST_CHAIN_COUNT * sizeof(ProfRef), PROF_NODE_ALIGNMENT);
    ProfSegNode *root = track ? prof_node_new(kind, 0) : NULL;
    if (!root)
        return NULL;

    /* The root has no name, so a hint that points to it predicts nothing. */
    root->child_hint = prof_ref_of(root);
    track->shared.root = prof_ref_of(root);
    track->shared.name = name;
    track->shared.flags = flags;
    track->shared.generation = prof_load(prof_header()->generation);
    track->shared.ring.slots = prof_settings.ring_slots;
    track->last_node = root;
    track->search_limit = prof_header()->capacity;
    track->chains = (ProfRef *)(track + 1);
    track->chain_count = FIRST_CHAIN_COUNT;

    ProfRef *link = last_track ? &last_track->shared.next : &prof_header()->first_track;
    prof_publish(*link, prof_ref_of(track));
    last_track = track;
    return track;
}

ProfTrack *prof_track_new(ProfKind kind, ProfRef name, uint32_t flags)
{
    if (!name)
        return NULL;
    /* Allocating under the lock keeps the list in the order of its offsets. */
    prof_lock();
    ProfTrack *track = append_track(kind, name, flags);
    prof_unlock();
    return track;
}

static ProfTrack **ended_list(ProfRef name)
{
    return &ended[prof_hash_pair(name, 0) % ENDED_LISTS];
}

ProfTrack *prof_track_take_ended(ProfRef name, uint32_t flags)
{
    prof_lock();
    ProfTrack **link = ended_list(name);
    while (*link && ((*link)->shared.name != name || (*link)->shared.flags != flags))
        link = &(*link)->next_ended;
    ProfTrack *track = *link;
    if (track) {
        *link = track->next_ended;
        track->is_reused = true;
    }
    prof_unlock();
    return track;
}

void prof_track_end(ProfTrack *track)
{
    prof_lock();
    ProfTrack **list = ended_list(track->shared.name);
    prof_store(track->shared.ended, 1);
    track->next_ended = *list;
    *list = track;
    prof_unlock();
}

void prof_track_abandon(ProfTrack *track)
{
    PROF_FOR_EACH_NODE (node, track) {
        if (node->sequence % 2)
            prof_node_set_flag(node, PROF_NODE_IS_TORN);
        if (prof_node_is_zone_time(node))
            prof_store(node->open_since, 0);
    }
    prof_store(track->shared.ended, 1);
}

/* Turns a list that starts with the innermost zone round. */
static unsigned reverse(ProfRef *zones, unsigned count)
{
    for (unsigned i = 0; i < count / 2; i++) {
        ProfRef outer = zones[count - 1 - i];
        zones[count - 1 - i] = zones[i];
        zones[i] = outer;
    }
    return count;
}

unsigned prof_zone_get_path(const ProfSegNode *zone, ProfRef zones[PROF_MAX_DEPTH])
{
    unsigned count = 0;
    for (; zone->parent; zone = prof_at(zone->parent))
        if (zone->kind != PROF_KIND_ANCHOR)
            zones[count++] = prof_ref_of(zone);
    return reverse(zones, count);
}

unsigned prof_zone_get_open(const ProfSegNode *zone, ProfRef zones[PROF_MAX_DEPTH])
{
    unsigned count = 0;
    for (; zone->depth > 0; zone = prof_zone_outer(zone))
        zones[count++] = prof_ref_of(zone);
    return reverse(zones, count);
}

static void chain_node(ProfTrack *track, ProfSegNode *node)
{
    ProfRef *chain = prof_track_chain(track, node->parent, prof_metric_key(node, node->metric));
    node->hash_next = *chain;
    *chain = prof_ref_of(node);
}

/* With no room for a larger table, the chains just get longer. */
static void grow_chains(ProfTrack *track)
{
    uint32_t count = track->chain_count * 4;
    ProfRef *chains = prof_arena_alloc(count * sizeof *chains, PROF_CACHE_LINE);
    if (!chains)
        return;
    track->chains = chains;
    track->chain_count = count;
    PROF_FOR_EACH_NODE (node, track)
        chain_node(track, node);
}

ProfSegNode *prof_track_series(ProfTrack *track, const ProfSegNode *parent, ProfSeriesKey key)
{
    if (!parent || !key.name)
        return NULL;
    ProfSegNode *node = prof_track_find(track, prof_ref_of(parent), key);
    if (node || !(node = prof_node_new(key.kind, key.name)))
        return node;

    node->variant = key.variant;
    node->metric = key.metric;
    node->parent = prof_ref_of(parent);
    node->depth = key.kind == PROF_KIND_ANCHOR ? (uint16_t)key.variant : parent->depth + 1;
    if (!key.metric)
        node->child_hint = node->sibling_hint = track->shared.root;
    chain_node(track, node);
    prof_publish(track->last_node->next, prof_ref_of(node));
    track->last_node = node;
    if (2 * ++track->node_count > track->chain_count)
        grow_chains(track);
    return node;
}

ProfSegZoneDetails *prof_zone_obtain_details(const ProfSegNode *zone)
{
    ProfSegNodeTail *tail = prof_node_tail(zone);
    ProfSegZoneDetails *details = tail->details
                                      ? prof_at(tail->details)
                                      : prof_arena_alloc(sizeof *details, sizeof(uint64_t));
    if (details)
        prof_publish(tail->details, prof_ref_of(details));
    return details;
}

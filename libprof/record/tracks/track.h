/* A track is one thread's or device's call tree and ring. This is its writer's side: making tracks,
 * passing them on to later threads, and finding or adding nodes. */
#pragma once

#include "base/hash.h"
#include "record/store/arena.h"
#include "record/tracks/ring.h"

/* A thread's or fiber's open zones that are in no tree. */
typedef struct {
    struct ProfSkippedZone *skipped;
    uint32_t skipped_count, skipped_capacity;
    uint64_t dropped_names; /* a Bloom filter of the open zones that could not be recorded */
} ProfUnrecordedZones;

/* The last true reading of a thread's CPU time: see cpu-clock.h. */
typedef struct {
    uint64_t ns, ticks;
    uint64_t last_asked; /* ticks */
} ProfCpuClock;

/* What stays with a thread when it moves to another track. */
typedef struct {
    ProfUnrecordedZones unrecorded;
    struct ProfPerfEvents *perf_events;
    ProfCpuClock cpu_clock;

    /* While a fiber runs, the thread's own zones stay open, and these hold its place. */
    const void *fiber;
    ProfSegNode *own_zone;
    ProfUnrecordedZones own_unrecorded;
    uint32_t own_dropped;
} ProfThreadResources;

/* It lives in the segment so that PROF_MEMORY covers it; readers see only `shared`. */
typedef struct ProfTrack {
    ProfSegTrack shared;
    ProfRingCursor cursor;
    ProfSegNode *last_node;
    ProfRef *chains; /* a hash table of nodes by parent and key */
    uint32_t chain_count;
    uint32_t node_count;
    struct ProfTrack *next_ended;
    ProfThreadResources resources;
    ProfRef first_changed; /* the nodes with calls in this iteration: see iterations.h */
    ProfRef heap;          /* its tally of PROF_KIND_HEAP, or 0 */
    bool is_reused;

    /* The hot path searches only under nodes below this offset. Another thread that ends a scope of
     * this track makes it 0, and finds the track by its tokens' base: see other-threads.h. */
    uint32_t search_limit;
    uint32_t token_base;
    /* Of the scopes that are in no tree and ended on another thread, the oldest skipped one and the
     * outermost dropped one, as tokens; or 0. */
    uint64_t skipped_elsewhere, dropped_elsewhere;
} ProfTrack;

/* For a new run. Needs the lock. */
void prof_tracks_reset(void);

/* Both return (transfer none) (nullable): NULL when there is no room, or no ended track with that
 * name and those flags. */
ProfTrack *prof_track_new(ProfKind kind, ProfRef name, uint32_t flags);
ProfTrack *prof_track_take_ended(ProfRef name, uint32_t flags);

/* Leaves the track to the next thread of its name. It must have no open zone. */
void prof_track_end(ProfTrack *track);

/* Ends a track whose writer was interrupted and will never finish. No other thread gets it. */
void prof_track_abandon(ProfTrack *track);

static inline ProfSegNode *prof_track_root(const ProfTrack *track)
{
    return prof_at(track->shared.root);
}

#define PROF_FOR_EACH_NODE(node, track)                 \
    for (ProfSegNode * (node) = prof_track_root(track); \
         (node)->next && ((node) = prof_at((node)->next));)

/* The anchor (nullable) that files a zone elsewhere than under the zone that it runs inside. */
static inline ProfSegNode *prof_zone_path_anchor(const ProfSegNode *zone)
{
    ProfSegNode *parent = prof_at(zone->parent);
    return parent->kind == PROF_KIND_ANCHOR && !prof_node_is_anchor(parent, PROF_ANCHOR_FIBER)
               ? parent
               : NULL;
}

/* What an open zone runs inside: a zone, or a node of depth 0. Only for the zone's own thread. */
static inline ProfSegNode *prof_zone_outer(const ProfSegNode *zone)
{
    const ProfSegNode *anchor = prof_zone_path_anchor(zone);
    return prof_at(anchor ? anchor->encloser : zone->parent);
}

/* These two fill `zones` from the outermost down to `zone`, and return how many. Recursing instead
 * could overflow a small thread's stack. The first gives the path that the zone is filed under,
 * and any thread may call it. The second gives the open zones that it runs inside. */
unsigned prof_zone_get_path(const ProfSegNode *zone, ProfRef zones[PROF_MAX_DEPTH]);
unsigned prof_zone_get_open(const ProfSegNode *zone, ProfRef zones[PROF_MAX_DEPTH]);

static inline bool prof_node_is_zone_time(const ProfSegNode *node)
{
    return node->kind == PROF_KIND_ZONE && !node->metric;
}

/* Whether the scope of the zone's open call has ended on another thread. */
static inline bool prof_zone_has_ended_elsewhere(const ProfSegNode *zone)
{
    return prof_load(prof_node_tail(zone)->ended_at) > zone->open_since;
}

static inline void prof_node_set_flag(ProfSegNode *node, uint8_t flag)
{
    prof_store(node->flags, node->flags | flag);
}

/* Makes them if need be. NULL if there is no room. */
ProfSegZoneDetails *prof_zone_obtain_details(const ProfSegNode *zone);

/* A node that is in no track's list. NULL if there is no room. */
ProfSegNode *prof_node_new(ProfKind kind, ProfRef name);

typedef struct {
    ProfKind kind;
    ProfRef name, variant, metric; /* an anchor's variant is its depth */
} ProfSeriesKey;

/* The key of another metric of the same calls. */
static inline ProfSeriesKey prof_metric_key(const ProfSegNode *node, ProfRef metric)
{
    return (ProfSeriesKey){node->kind, prof_seg_node_name(node), node->variant, metric};
}

static inline ProfRef *prof_track_chain(const ProfTrack *track, ProfRef parent, ProfSeriesKey key)
{
    uint32_t hash = prof_hash_pair(parent + key.metric, key.name + key.variant);
    return &track->chains[hash & (track->chain_count - 1)];
}

/* The child of `parent` with this key, or NULL. */
static inline ProfSegNode *prof_track_find(const ProfTrack *track, ProfRef parent,
                                           ProfSeriesKey key)
{
    for (ProfRef ref = *prof_track_chain(track, parent, key); ref;) {
        ProfSegNode *node = prof_at(ref);
        __builtin_prefetch(node, 1); /* its figures, which are in another line than its key */
        if (node->parent == parent && prof_seg_node_name(node) == key.name &&
            node->kind == key.kind && node->variant == key.variant && node->metric == key.metric)
            return node;
        ref = node->hash_next;
    }
    return NULL;
}

/* Finds the child or adds it. NULL if there is no room, or `parent` is NULL, or the name is 0. */
ProfSegNode *prof_track_series(ProfTrack *track, const ProfSegNode *parent, ProfSeriesKey key);

static inline ProfSegNode *prof_track_child(ProfTrack *track, const ProfSegNode *parent,
                                            ProfKind kind, ProfRef name)
{
    return prof_track_series(track, parent, (ProfSeriesKey){.kind = kind, .name = name});
}

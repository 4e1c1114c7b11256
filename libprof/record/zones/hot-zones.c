/* The hot path of zones: no lock, system call, allocation or shared write.
 *
 * An Intel core does not read its counter until the loads before it are done, and starts little of
 * what follows. So what a zone costs is the longest chain of dependent loads between two readings.
 * Each reading comes two loads into its call, before the checks, which halves those chains. */
#include "prof.h"
#include "record/store/names.h"
#include "record/thread/skipped-zones.h"
#include "record/thread/thread.h"
#include "record/tracks/long-calls.h"
#include "record/tracks/totals.h"
#include "record/zones/slow-zones.h"
#include "segment/buckets.h"
#include "segment/ticks.h"

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define HOT static inline __attribute__((always_inline))
#define NOINLINE static __attribute__((noinline))

/* Where zones come in no order, trying the hint only costs a counter read and a cache miss. */
#define SEARCHES_AFTER_WRONG_HINT 4

#define NODES_THAT_STAY_IN_CACHE 256

/* Keeps the compiler from moving a load to the other side. */
HOT uint64_t read_counter_here(void)
{
    prof_fence_for_signals();
    uint64_t now = prof_read_counter();
    prof_fence_for_signals();
    return now;
}

HOT bool may_begin(const ProfSegNode *gate)
{
    return (uintptr_t)gate < prof_load(prof_hot_path.begin_limit);
}

HOT uint64_t begin_found(ProfSegNode *zone, uint64_t now)
{
    uint64_t token = prof_thread_prepare_zone(zone);
    prof_store(zone->open_since, now);
    prof_gate_set(zone);
    return token;
}

/* The gate must be busy. After a signal handler's fork, `parent` may be another process's. */
HOT ProfSegNode *find_child(const ProfSegNode *parent, ProfRef name)
{
    if (unlikely(!prof_thread.track || (uintptr_t)parent - (uintptr_t)prof_arena_base >=
                                           prof_load(prof_thread.track->search_limit)))
        return NULL;
    return prof_track_find(prof_thread.track, prof_ref_of(parent),
                           (ProfSeriesKey){.kind = PROF_KIND_ZONE, .name = name});
}

/* For a zone that was searched for. It reads the counter only now, so that the search is no
 * part of the zone. */
HOT uint64_t begin_unpredicted(ProfSegNode *zone)
{
    bool was_right = *prof_thread.hint == prof_ref_of(zone);
    uint8_t left = prof_thread.searches_left;
    prof_thread.searches_left = was_right ? left - (left > 0) : SEARCHES_AFTER_WRONG_HINT;
    prof_store(*prof_thread.hint, prof_ref_of(zone));
    return begin_found(zone, read_counter_here());
}

NOINLINE uint64_t search_and_begin(ProfSite_ *site, ProfSegNode *parent, uint64_t key,
                                   ProfSegNode *busy_gate)
{
    ProfSegNode *zone = find_child(parent, (ProfRef)key);
    if (likely(zone && zone->name_key == key && (zone->location || !site->file)))
        return begin_unpredicted(zone);
    prof_gate_set(parent);
    return prof_slow_begin(site, site->name, busy_gate);
}

/* Marks the gate busy, to begin or end a zone that a pause leaves out. False if the slow path is
 * needed: since the gate was read, a signal handler may have forked, or resumed and recorded. */
HOT bool enter_paused(const ProfSegNode *gate)
{
    if (unlikely(gate != prof_load(prof_hot_path.skipping_gate)))
        return false;
    prof_gate_mark_busy();
    if (likely(prof_thread.knows_zone))
        return true;
    prof_gate_set(PROF_GATE_CLOSED);
    return false;
}

HOT bool has_name_hash(const ProfSite_ *site, const char *text, uint32_t *hash)
{
    uint64_t key = site ? prof_acquire(site->cache) : 0;
    if (site && unlikely(!prof_name_key_is_current(key)))
        return false;
    *hash = site ? prof_name_hash((ProfRef)key) : prof_skipped_hash(text);
    return true;
}

/* For a name made at run time, `site` is NULL and `place` (nullable) gives the location. */
HOT uint64_t skip_or_begin_slowly(const ProfSegNode *gate, ProfSite_ *site, const char *text,
                                  ProfSite_ *place)
{
    if (likely(enter_paused(gate))) {
        uint32_t hash = 0;
        if (likely(prof_skipped_has_room() && has_name_hash(site, text, &hash))) {
            uint64_t token = prof_skipped_begin(hash);
            prof_gate_set(PROF_GATE_PAUSED);
            return token;
        }
        prof_gate_set(PROF_GATE_PAUSED);
    }
    return prof_load(prof_off_) ? 0
                                : prof_slow_begin(site ? site : place, site ? site->name : text,
                                                  PROF_GATE_BUSY_HERE);
}

__attribute__((nonnull)) uint64_t prof_site_begin_(ProfSite_ *site)
{
    ProfSegNode *parent = prof_thread.gate;
    if (unlikely(!may_begin(parent)))
        return skip_or_begin_slowly(parent, site, NULL, NULL);
    prof_gate_mark_busy();
    if (unlikely(prof_thread.searches_left))
        return search_and_begin(site, parent, prof_load(site->cache), PROF_GATE_BUSY_HERE);
    const ProfRef *hint = prof_thread.hint;
    char *base = prof_arena_base;
    uint64_t key = prof_load(site->cache), now = read_counter_here();
    ProfSegNode *zone = (ProfSegNode *)(base + prof_load(*hint));
    return likely(zone->name_key == key) ? begin_found(zone, now)
                                         : search_and_begin(site, parent, key, PROF_GATE_BUSY_HERE);
}

NOINLINE uint64_t search_and_begin_named(const char *name, ProfSite_ *place, ProfSegNode *parent,
                                         ProfSegNode *busy_gate)
{
    ProfSegNode *zone = prof_thread.track ? find_child(parent, prof_name_find(name)) : NULL;
    if (zone)
        return begin_unpredicted(zone);
    prof_gate_set(parent);
    return prof_slow_begin(place, name, busy_gate);
}

HOT uint64_t begin_named(const char *name, ProfSite_ *place)
{
    ProfSegNode *parent = prof_thread.gate;
    if (unlikely(!may_begin(parent) || !name))
        return skip_or_begin_slowly(parent, NULL, name, place);
    prof_gate_mark_busy();
    ProfSegNode *zone = prof_at(prof_load(*prof_thread.hint));
    ProfRef predicted = prof_seg_node_name(zone);
    uint64_t now = read_counter_here();
    return likely(prof_name_is(predicted, name))
               ? begin_found(zone, now)
               : search_and_begin_named(name, place, parent, PROF_GATE_BUSY_HERE);
}

void prof_begin(const char *name)
{
    begin_named(name, NULL);
}

uint64_t prof_text_begin_(const char *name, ProfSite_ *site)
{
    return begin_named(name, site);
}

uint64_t prof_bytes_begin_(const char *name, size_t length, ProfSite_ *site)
{
    /* One byte past the limit is enough to show that a name is too long. */
    char text[PROF_MAX_NAME + 2];
    length = length < sizeof text ? length : sizeof text - 1;
    if (length > 0)
        memcpy(text, name, length);
    text[length] = '\0';
    return begin_named(text, site);
}

__attribute__((nonnull)) uint64_t prof_site_begin_under_(ProfSite_ *site, ProfPath path)
{
    return prof_slow_begin_under(site, path, PROF_GATE_BUSY_HERE);
}

/* What an end has at hand once it has read the counter. */
typedef struct {
    ProfTrack *track;
    char *base;
    uint64_t now;
} Ending;

HOT Ending start_ending(void)
{
    prof_gate_mark_busy();
    Ending ending = {prof_thread.track, prof_arena_base, 0};
    ending.now = read_counter_here();
    return ending;
}

HOT bool has_room(Ending ending)
{
    return ending.track->shared.ring.head + prof_load(((ProfSegHeader *)ending.base)->epoch) <
           ending.track->cursor.batch_end;
}

/* `long_calls` (nullable) gets the call too. */
HOT void record_end(ProfSegNode *zone, Ending ending, uint64_t begin, uint64_t ticks,
                    struct ProfLongCalls *long_calls)
{
    ProfTrack *track = ending.track;
    uint64_t head = track->shared.ring.head;
    uint64_t ns = ticks * prof_load(((ProfSegHeader *)ending.base)->tick_rate) >> PROF_RATE_SHIFT;
    ProfSegSlot slot = {begin, (ProfRef)((char *)zone - ending.base), (uint32_t)ns};
    if (long_calls)
        prof_ring_put_short(&long_calls->ring, &long_calls->cursor, long_calls->ring.head, slot);
    prof_ring_put_short(&track->shared.ring, &track->cursor, head, slot);
    prof_totals_add_next(zone, begin, ns);
    /* For prof_series_end_batch(). A counter read waits for a load, but not for a prefetch. */
    if (track->node_count > NODES_THAT_STAY_IN_CACHE) {
        size_t row = prof_bucket_row(ns, PROF_PRECISION_ZONE);
        __builtin_prefetch(ending.base + zone->rows[row] + sizeof(uint32_t) * (ns >> row), 1);
    }
    prof_thread.hint = &zone->sibling_hint;
    prof_gate_set((ProfSegNode *)(ending.base + zone->parent));
}

/* While a run is sampled, every call of PROF_LONG_CALL_NS comes here, and most need only one more
 * slot. */
NOINLINE void end_long_or_slowly(ProfSegNode *zone, uint64_t begin, uint64_t ticks,
                                 ProfSegNode *busy_gate)
{
    Ending ending = {prof_thread.track, prof_arena_base, begin + ticks};
    struct ProfLongCalls *long_calls = NULL;
    if (ticks < PROF_SHORT_TICKS && prof_load(prof_hot_path.short_ticks) && ending.track &&
        has_room(ending))
        long_calls = prof_long_calls_with_room(ending.track);
    if (long_calls) {
        record_end(zone, ending, begin, ticks, long_calls);
        return;
    }
    prof_gate_set(zone);
    prof_slow_end_innermost(ending.now, busy_gate);
}

HOT void end_innermost(ProfSegNode *zone, Ending ending)
{
    uint64_t begin = zone->open_since, ticks = ending.now - begin;
    /* The duration is checked first: after a signal handler's fork `track` is NULL, and short_ticks
     * is 0. */
    if (unlikely(ticks >= prof_load(prof_hot_path.short_ticks) || !has_room(ending)))
        end_long_or_slowly(zone, begin, ticks, PROF_GATE_BUSY_HERE);
    else
        record_end(zone, ending, begin, ticks, NULL);
}

/* Ends the innermost zone if a pause skipped it and it matches: by `site` or `text` if there is
 * one, and otherwise by `token`. */
HOT bool end_skipped(const ProfSegNode *gate, uint64_t token, ProfSite_ *site, const char *text)
{
    if (unlikely(!enter_paused(gate)))
        return false;
    const ProfSkippedZone *zone = prof_skipped_innermost_in(prof_thread.zone);
    uint32_t hash = 0;
    bool matches =
        zone && (site || text ? has_name_hash(site, text, &hash) && zone->name_hash == hash
                              : zone->token == token);
    if (likely(matches))
        prof_thread_unrecorded()->skipped_count--;
    prof_gate_set(PROF_GATE_PAUSED);
    return matches;
}

/* prof.h never passes 0, which is the token of a track's root. */
void prof_token_end_(uint64_t token)
{
    ProfSegNode *zone = prof_thread.gate;
    if (likely(prof_gate_is_open(zone))) {
        Ending ending = start_ending();
        if (likely(zone->token == token)) {
            end_innermost(zone, ending);
            return;
        }
        prof_gate_set(zone);
    } else if (likely(end_skipped(zone, token, NULL, NULL))) {
        return;
    }
    prof_slow_end_token(token, PROF_GATE_BUSY_HERE);
}

HOT bool is_ended_by(const ProfSegNode *zone, const ProfSite_ *site, const char *text)
{
    if (zone->token & PROF_TOKEN_HAS_EXTRAS)
        return false;
    if (site)
        return zone->name_key == prof_load(site->cache);
    return text ? prof_name_is(prof_seg_node_name(zone), text) : zone->depth > 0;
}

HOT void end_named(ProfSite_ *site, const char *text)
{
    ProfSegNode *zone = prof_thread.gate;
    if (likely(prof_gate_is_open(zone))) {
        Ending ending = start_ending();
        if (likely(is_ended_by(zone, site, text))) {
            end_innermost(zone, ending);
            return;
        }
        prof_gate_set(zone);
    } else if (end_skipped(zone, 0, site, text) || prof_load(prof_off_)) {
        return;
    }
    prof_slow_end_named(site, site ? site->name : text, PROF_GATE_BUSY_HERE);
}

__attribute__((nonnull)) void prof_site_end_(ProfSite_ *site)
{
    end_named(site, NULL);
}

void prof_end(const char *name)
{
    end_named(NULL, name);
}

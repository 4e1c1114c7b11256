/* Begins and ends zones. The inline functions are the hot path: no lock, system call, allocation
 * or shared write. Anything unusual goes through prof_thread_enter(), out of line. */
#include "prof.h"
#include "record/clock.h"
#include "record/instruments.h"
#include "record/losses.h"
#include "record/names.h"
#include "record/series.h"
#include "record/skipped.h"
#include "record/thread.h"
#include "segment/hash.h"

#include <stdio.h>
#include <string.h>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define HOT static inline __attribute__((always_inline))
#define RARE static __attribute__((noinline))

/* The token of a zone that was not recorded: this bit, and how many such zones were open. */
#define DROPPED_TOKEN (UINT64_C(1) << 63)

HOT void close_gate(void)
{
    prof_thread.gate = PROF_GATE_BUSY_HERE;
    prof_fence_for_signals();
}

HOT void open_gate(ProfSegNode *zone)
{
    prof_fence_for_signals();
    prof_thread.gate = zone;
}

HOT bool may_begin_hot(const ProfSegNode *gate)
{
    return (uintptr_t)gate < prof_load(prof_hot_path.begin_ceiling);
}

HOT bool may_end_hot(const ProfSegNode *gate)
{
    return prof_gate_is_open(gate) && !(gate->token & PROF_TOKEN_HAS_EXTRAS);
}

HOT uint64_t prepare_zone(ProfSegNode *zone)
{
    prof_thread.hint = &zone->child_hint;
    return zone->token = ++prof_thread.last_token;
}

HOT uint64_t begin_predicted(ProfSegNode *zone)
{
    uint64_t token = prepare_zone(zone);
    prof_store(zone->open_since, prof_read_counter());
    open_gate(zone);
    return token;
}

static ProfRef site_name(ProfSite_ *site)
{
    /* Acquire and publish, since the thread that reads the key goes on to link to the text. */
    uint64_t key = prof_acquire(site->cache);
    if (prof_name_key_is_current(key))
        return (ProfRef)key;
    ProfRef name = prof_name_accept(site->name);
    if (name && !prof_name_is_too_long(site->name))
        prof_publish(site->cache, prof_name_key(name));
    return name;
}

RARE void locate(ProfSegNode *zone, const ProfSite_ *site)
{
    /* The end of a long path says the most. */
    const size_t longest_file = 240;
    size_t length = strlen(site->file);
    char location[256];
    snprintf(location, sizeof location, "%s:%u",
             site->file + (length > longest_file ? length - longest_file : 0), site->line);
    prof_publish(zone->location, prof_name_intern(location));
}

static uint64_t filter_bits(const char *text)
{
    uint32_t hash = prof_hash_pair(prof_hash_text(prof_name_as_recorded(text)), 0);
    return UINT64_C(1) << hash % 64 | UINT64_C(1) << hash / 64 % 64;
}

static uint64_t drop_zone(const char *text, bool is_loss)
{
    ProfTrack *track = prof_thread.track;
    track->dropped_names = (prof_thread.dropped ? track->dropped_names : 0) | filter_bits(text);
    bool too_deep = prof_thread.zone->depth + track->belongings.skipped_count >= PROF_MAX_DEPTH;
    if (is_loss)
        prof_count_loss(too_deep ? PROF_LOSS_TOO_DEEP : PROF_LOSS_MEMORY, 0);
    return DROPPED_TOKEN | prof_thread.dropped++;
}

static uint64_t skip_zone(const char *text)
{
    uint64_t token = prof_thread.dropped ? 0 : prof_skipped_begin(text);
    return token ? token : drop_zone(text, false);
}

static uint64_t begin_zone(ProfSite_ *site, const char *text)
{
    ProfSegNode *zone = NULL;
    if (!prof_thread.dropped && prof_thread.zone->depth < PROF_MAX_DEPTH)
        zone = prof_track_child(prof_thread.track, prof_thread.zone, PROF_KIND_ZONE,
                                site ? site_name(site) : prof_name_accept(text));
    if (!zone)
        return drop_zone(text, true);
    if (site && site->file && !zone->location)
        locate(zone, site);
    *prof_thread.hint = prof_ref_of(zone);
    uint64_t token = prepare_zone(zone);
    prof_thread.zone = zone;
    if (prof_mode_is_on(PROF_MODE_INSTRUMENTS))
        prof_instruments_begin(zone);
    prof_store(zone->open_since, prof_clock_now());
    return token;
}

/* `site` is NULL for a name made at run time. */
RARE uint64_t begin_slowly(ProfSite_ *site, const char *text)
{
    if (!prof_thread_enter(PROF_ENTER_ADDING))
        return 0;
    uint64_t token = prof_is_paused() ? skip_zone(text) : begin_zone(site, text);
    prof_thread_leave();
    return token;
}

uint64_t prof_site_begin_(ProfSite_ *site)
{
    ProfSegNode *parent = prof_thread.gate;
    if (likely(may_begin_hot(parent))) {
        close_gate();
        ProfSegNode *zone = prof_at(*prof_thread.hint);
        if (likely(zone->name_key == prof_load(site->cache)))
            return begin_predicted(zone);
        open_gate(parent);
    }
    return begin_slowly(site, site->name);
}

HOT bool is_named(const ProfSegNode *zone, const char *text)
{
    ProfRef name = prof_seg_node_name(zone);
    return name && strcmp(prof_name_text(name), text) == 0;
}

void prof_begin(const char *name)
{
    ProfSegNode *parent = prof_thread.gate;
    if (likely(may_begin_hot(parent) && name)) {
        close_gate();
        ProfSegNode *zone = prof_at(*prof_thread.hint);
        if (likely(is_named(zone, name))) {
            begin_predicted(zone);
            return;
        }
        open_gate(parent);
    }
    begin_slowly(NULL, name);
}

RARE void end_innermost_slowly(uint64_t now)
{
    if (prof_thread_enter(PROF_ENTER_ENDING)) {
        if (prof_thread.zone->depth > 0)
            prof_thread_end_zone(now);
        prof_thread_leave();
    }
}

HOT void end_innermost(ProfSegNode *zone, uint64_t now)
{
    close_gate();
    ProfTrack *track = prof_thread.track;
    uint64_t begin = zone->open_since;
    uint64_t ticks = now - begin;
    char *base = prof_arena_base;
    const ProfSegHeader *header = (ProfSegHeader *)base;
    /* The duration first: after a signal handler's fork, there is no track. */
    if (unlikely(ticks >= prof_load(prof_hot_path.short_ticks) ||
                 track->shared.ring.head + prof_load(header->epoch) >= track->cursor.batch_end)) {
        open_gate(zone);
        end_innermost_slowly(begin + ticks);
        return;
    }
    uint64_t head = track->shared.ring.head;
    uint64_t ns = ticks * prof_load(header->tick_rate) >> PROF_RATE_SHIFT;
    prof_ring_put_short(&track->shared.ring, &track->cursor, head,
                        (ProfSegSlot){begin, (ProfRef)((char *)zone - base), (uint32_t)ns});
    prof_series_add_totals(zone, begin, ns);
    prof_thread.hint = &zone->sibling_hint;
    open_gate((ProfSegNode *)(base + zone->parent));
}

static void end_with_those_inside(const ProfSegNode *zone)
{
    uint64_t now = prof_clock_now();
    prof_thread_end_inside(zone, now);
    prof_thread_end_zone(now);
}

RARE void end_token_slowly(uint64_t token)
{
    if (!prof_thread_enter(PROF_ENTER_ENDING))
        return;
    if (token & DROPPED_TOKEN) {
        if ((token & ~DROPPED_TOKEN) < prof_thread.dropped)
            prof_thread.dropped = (uint32_t)token;
    } else if (!prof_skipped_end_token(token)) {
        const ProfSegNode *zone = prof_thread.zone;
        while (zone->depth > 0 && prof_token_of(zone) != token)
            zone = prof_at(zone->parent);
        if (zone->depth > 0)
            end_with_those_inside(zone);
    }
    prof_thread_leave();
}

/* The header never passes 0, which is the token of a track's root. */
void prof_token_end_(uint64_t token)
{
    ProfSegNode *zone = prof_thread.gate;
    if (likely(prof_gate_is_open(zone) && zone->token == token))
        end_innermost(zone, prof_read_counter());
    else
        end_token_slowly(token);
}

static void end_named(const char *text)
{
    const char *name = prof_name_as_recorded(text);
    const ProfSegNode *zone = prof_thread.zone;
    while (text && zone->depth > 0 && !is_named(zone, name))
        zone = prof_at(zone->parent);
    if (prof_skipped_end_named(text, zone))
        return;
    if (zone->depth > 0)
        end_with_those_inside(zone);
    else
        prof_count_named_loss(PROF_LOSS_STRAY_END, text);
}

RARE void end_named_slowly(ProfSite_ *site, const char *text)
{
    if (!prof_thread_enter(PROF_ENTER_ENDING))
        return;
    /* An end that may be a dropped zone's is taken to be the innermost one's. */
    if (prof_thread.dropped && (!text || !(filter_bits(text) & ~prof_thread.track->dropped_names)))
        prof_thread.dropped--;
    else
        end_named(text);
    if (site && !prof_name_is_too_long(text) && !prof_is_paused())
        site_name(site);
    prof_thread_leave();
}

void prof_site_end_(ProfSite_ *site)
{
    ProfSegNode *zone = prof_thread.gate;
    if (likely(may_end_hot(zone) && zone->name_key == prof_load(site->cache)))
        end_innermost(zone, prof_read_counter());
    else
        end_named_slowly(site, site->name);
}

void prof_end(const char *name)
{
    ProfSegNode *zone = prof_thread.gate;
    if (likely(may_end_hot(zone))) {
        uint64_t now = prof_read_counter(); /* first, so that the comparison overlaps with it */
        if (likely(name ? is_named(zone, name) : zone->depth > 0)) {
            end_innermost(zone, now);
            return;
        }
    }
    end_named_slowly(NULL, name);
}

#include "record/zones/slow-zones.h"

#include "base/hash.h"
#include "record/instruments/readings.h"
#include "record/run/overhead.h"
#include "record/store/clock.h"
#include "record/store/function-names.h"
#include "record/store/losses.h"
#include "record/store/names.h"
#include "record/thread/active-time.h"
#include "record/thread/skipped-zones.h"
#include "record/zones/anchors.h"
#include "record/zones/fibers.h"
#include "record/zones/function-frames.h"
#include "record/zones/gate.h"
#include "record/zones/open-zones.h"
#include "record/zones/other-threads.h"

#include <stdio.h>
#include <string.h>

#define CALLS_PER_OVERHEAD_CHECK 61
#define FUNCTION_SITE 2 /* the version of a ProfFunctionSite_ */

static ProfRef site_name(ProfSite_ *site)
{
    /* Acquire and publish, since the thread that reads the key goes on to link to the text. */
    uint64_t key = prof_acquire(site->cache);
    if (prof_name_key_is_current(key))
        return (ProfRef)key;
    bool is_function = site->version == FUNCTION_SITE && !prof_name_is_too_long(site->name);
    ProfRef name = is_function ? prof_function_name_intern((const ProfFunctionSite_ *)site)
                               : prof_name_intern_checked(site->name);
    if (name && !prof_name_is_too_long(site->name))
        prof_publish(site->cache, prof_name_key(name));
    return name;
}

/* Caches the name of `site` (nullable), so that its later calls can take the hot path. This call
 * does not need the name, so one that is too long is no loss here. */
static void cache_site_name(ProfSite_ *site)
{
    if (site && site->name && !prof_name_is_too_long(site->name))
        site_name(site);
}

static __attribute__((noinline)) void set_location(ProfSegNode *zone, const ProfSite_ *site)
{
    /* The end of a long path says the most. */
    const size_t max_file_length = 240;
    size_t length = strlen(site->file);
    char location[256];
    snprintf(location, sizeof location, "%s:%u",
             site->file + (length > max_file_length ? length - max_file_length : 0), site->line);
    prof_publish(zone->location, prof_name_intern(location));
}

/* Where the public call that made the gate busy will return to. A sampler cuts stacks there. */
#if defined(__x86_64__)
#define CALLER(busy_gate) (((const uintptr_t *)-(uintptr_t)(busy_gate))[-1])
#else
#define CALLER(busy_gate) ((uintptr_t)__builtin_return_address(0))
#endif

static void set_caller(ProfSegNode *zone, uintptr_t caller)
{
    uint64_t *stored = prof_arena_alloc(sizeof *stored, sizeof *stored);
    if (!stored)
        return;
    *stored = caller;
    prof_publish(prof_node_tail(zone)->begun_at, prof_ref_of(stored));
}

/* A name's bits in `dropped_names`, the Bloom filter of the dropped zones. */
static uint64_t filter_bits(const char *text)
{
    uint32_t hash = prof_hash_pair(prof_skipped_hash(text), 0);
    return UINT64_C(1) << hash % 64 | UINT64_C(1) << hash / 64 % 64;
}

static uint64_t drop_zone(const char *text, const ProfSegNode *parent, bool is_loss)
{
    ProfUnrecordedZones *own = prof_thread_unrecorded();
    own->dropped_names = (prof_thread.dropped ? own->dropped_names : 0) | filter_bits(text);
    bool too_deep =
        (parent ? parent : prof_thread.zone)->depth + own->skipped_count >= PROF_MAX_DEPTH;
    if (is_loss)
        prof_count_loss(too_deep ? PROF_LOSS_TOO_DEEP : PROF_LOSS_MEMORY, 0);
    return PROF_TOKEN_IS_DROPPED |
           (uint64_t)prof_token_base(prof_thread.last_token) << PROF_TOKEN_BASE_SHIFT |
           prof_thread.dropped++;
}

static uint64_t skip_zone(ProfSite_ *site, const char *text)
{
    cache_site_name(site);
    return !prof_thread.dropped && prof_skipped_make_room()
               ? prof_skipped_begin(prof_skipped_hash(text))
               : drop_zone(text, NULL, false);
}

static void read_instruments(ProfSegNode *zone, bool is_timed)
{
    uint64_t start = is_timed ? prof_clock_now() : 0;
    prof_instruments_begin(zone);
    if (is_timed)
        prof_overhead_note_instruments(start);
}

static uint64_t begin_zone(ProfSite_ *site, const char *text, ProfPathId given_path,
                           uintptr_t caller)
{
    bool is_in_fiber = prof_thread_is_in_fiber();
    if (is_in_fiber)
        prof_fibers_prepare_zone();
    ProfSegNode *parent = prof_thread.dropped ? NULL : prof_anchors_parent_for(given_path),
                *zone = NULL;
    if (parent && parent->depth < PROF_MAX_DEPTH)
        zone =
            prof_track_child(prof_thread.track, parent, PROF_KIND_ZONE,
                             site && site->name ? site_name(site) : prof_name_intern_checked(text));
    if (!zone)
        return drop_zone(text, parent, true);
    if (site && site->file && !zone->location)
        set_location(zone, site);
    if (!prof_node_tail(zone)->begun_at)
        set_caller(zone, caller);
    bool is_anchored = parent != prof_thread.zone;
    if (!is_anchored)
        prof_store(*prof_thread.hint, prof_ref_of(zone));
    uint64_t token = prof_thread_prepare_zone(zone);
    if (is_anchored)
        prof_zone_note_extras(zone);
    prof_thread.zone = zone;
    if (prof_mode_is_on(PROF_MODE_INSTRUMENTS))
        read_instruments(zone, token % CALLS_PER_OVERHEAD_CHECK == 0);
    prof_store(zone->open_since, prof_clock_now());
    if (is_in_fiber)
        prof_active_time_resume(zone, zone->open_since, 0);
    return token;
}

uint64_t prof_slow_begin(ProfSite_ *site, const char *text, ProfSegNode *busy_gate)
{
    if (!prof_gate_enter_as(PROF_ENTER_ADDING, NULL, busy_gate))
        return 0;
    prof_function_frames_end_replaced(-(uintptr_t)busy_gate);
    uint64_t token =
        prof_is_paused() ? skip_zone(site, text) : begin_zone(site, text, 0, CALLER(busy_gate));
    prof_gate_leave();
    return token;
}

static ProfPathId import_path(ProfSite_ *site, ProfPath path)
{
    ProfPathId id = prof_paths_import(path);
    if (!id)
        prof_count_named_loss(PROF_LOSS_BAD_PATH, site->name);
    return id ? id : PROF_ROOT_PATH;
}

uint64_t prof_slow_begin_under(ProfSite_ *site, ProfPath path, ProfSegNode *busy_gate)
{
    if (!prof_gate_enter_as(PROF_ENTER_ADDING, NULL, busy_gate))
        return 0;
    prof_function_frames_end_replaced(-(uintptr_t)busy_gate);
    uint64_t token = prof_is_paused()
                         ? skip_zone(site, site->name)
                         : begin_zone(site, site->name, import_path(site, path), CALLER(busy_gate));
    prof_gate_leave();
    return token;
}

static void end_with_those_inside(const ProfSegNode *zone)
{
    uint64_t now = prof_clock_now();
    prof_open_zones_end_inside(zone, now);
    prof_open_zones_end_innermost(now);
}

/* Ends a skipped zone (nullable) with all that is inside it, and returns whether there was one. */
static bool end_skipped(const ProfSkippedZone *skipped)
{
    if (!skipped)
        return false;
    ProfUnrecordedZones *stack = prof_thread_unrecorded();
    const ProfSegNode *outer = prof_thread.zone;
    while (outer->depth > skipped->depth)
        outer = prof_zone_outer(outer);
    prof_open_zones_end_inside(outer, outer == prof_thread.zone ? 0 : prof_clock_now());
    stack->skipped_count = (uint32_t)(skipped - stack->skipped);
    return true;
}

void prof_slow_end_token(uint64_t token, ProfSegNode *busy_gate)
{
    if (!prof_gate_enter_as(PROF_ENTER_ENDING, NULL, busy_gate))
        return;
    bool began_here = prof_token_base(token) == prof_token_base(prof_thread.last_token);
    if (token & PROF_TOKEN_IS_DROPPED) {
        /* A fiber takes its dropped zones from thread to thread. */
        if (!began_here && !prof_thread_is_in_fiber())
            prof_other_threads_end_scope(token);
        else if ((uint32_t)token < prof_thread.dropped)
            prof_thread.dropped = (uint32_t)token;
    } else if (!end_skipped(prof_skipped_find_token(token))) {
        const ProfSegNode *zone = prof_thread.zone;
        while (zone->depth > 0 && prof_token_of(zone) != token)
            zone = prof_zone_outer(zone);
        if (zone->depth > 0)
            end_with_those_inside(zone);
        else if (!began_here)
            prof_other_threads_end_scope(token);
    }
    prof_gate_leave();
}

static void end_named(const char *text)
{
    const char *name = prof_name_as_recorded(text);
    const ProfSegNode *zone = prof_thread.zone;
    while (text && zone->depth > 0 && !prof_name_answers_to(prof_seg_node_name(zone), name))
        zone = prof_zone_outer(zone);
    if (end_skipped(prof_skipped_find_named(text, zone)))
        return;
    if (zone->depth > 0)
        end_with_those_inside(zone);
    else
        prof_count_named_loss(PROF_LOSS_STRAY_END, text);
}

void prof_slow_end_named(ProfSite_ *site, const char *text, ProfSegNode *busy_gate)
{
    if (!prof_gate_enter_as(PROF_ENTER_ENDING, NULL, busy_gate))
        return;
    /* An end whose name may be a dropped zone's is taken to end the innermost dropped zone. */
    if (prof_thread.dropped &&
        (!text || !(filter_bits(text) & ~prof_thread_unrecorded()->dropped_names)))
        prof_thread.dropped--;
    else
        end_named(text);
    cache_site_name(site);
    prof_gate_leave();
}

void prof_slow_end_innermost(uint64_t now, ProfSegNode *busy_gate)
{
    if (!prof_gate_enter_as(PROF_ENTER_ENDING, NULL, busy_gate))
        return;
    if (prof_thread.zone->depth > 0)
        prof_open_zones_end_innermost(now);
    prof_gate_leave();
}

#include "record/plugin/function-api.h"

#include "record/store/clock.h"
#include "record/store/names.h"
#include "record/store/settings.h"
#include "record/zones/gate.h"
#include "record/zones/open-zones.h"
#include "segment/ticks.h"

#define likely(condition) __builtin_expect(!!(condition), 1)
#define INLINE static inline __attribute__((always_inline))
#define NOINLINE static __attribute__((noinline))

/* Returns false in a forked child, where the gate may still hold a zone of the parent's. */
INLINE bool claim_gate(void)
{
    prof_gate_mark_busy();
    return prof_load(prof_hot_path.has_run);
}

typedef struct {
    ProfSegNode *gate; /* to set again afterwards */
    ProfSegNode *zone; /* the innermost, or NULL if it cannot be had just now */
} Hold;

/* A quicker prof_gate_enter(), for only looking at open zones and setting their frames. */
INLINE Hold hold_gate(void)
{
    ProfSegNode *gate = prof_thread.gate;
    if (prof_gate_is_busy(gate) || !claim_gate() || !prof_thread.track)
        return (Hold){gate, NULL};
    if (prof_gate_is_open(gate))
        return (Hold){gate, prof_arena_holds(gate) ? gate : NULL};
    return (Hold){gate, prof_thread.knows_zone ? prof_thread.zone : NULL};
}

/* `zone` or the nearest around it that has a frame, or else a node of depth 0. */
INLINE const ProfSegNode *nearest_function(const ProfSegNode *zone)
{
    while (zone->depth > 0 && !prof_zone_frame(zone))
        zone = prof_zone_outer(zone);
    return zone;
}

uint64_t prof_private_function_frame(unsigned index)
{
    Hold hold = hold_gate();
    uint64_t frame = 0;
    if (hold.zone && !prof_is_paused()) {
        const ProfSegNode *zone = nearest_function(hold.zone);
        for (; index > 0 && zone->depth > 0; index--)
            zone = nearest_function(prof_zone_outer(zone));
        frame = prof_zone_frame(zone);
    }
    prof_gate_set(hold.gate);
    return frame;
}

/* For a zone that has just begun. This and the next return 0, for their callers to pass on. */
NOINLINE uint64_t describe_slowly(const ProfTimedFunction *function, uint64_t frame, uint64_t token)
{
    Hold hold = hold_gate();
    bool has_begun = token && hold.zone && prof_token_of(hold.zone) == token;
    bool lacks_location = has_begun && !hold.zone->location && function->location;
    if (has_begun)
        prof_node_tail(hold.zone)->frame = frame;
    prof_gate_set(hold.gate);
    if (lacks_location && prof_gate_enter(PROF_ENTER_ENDING)) {
        if (prof_token_of(prof_thread.zone) == token)
            prof_publish(prof_thread.zone->location, prof_name_intern(function->location));
        prof_gate_leave();
    }
    return 0;
}

NOINLINE uint64_t begin(ProfTimedFunction *function, uint64_t frame)
{
    uint64_t token = prof_site_begin_(&function->site);
    ProfSegNode *zone = prof_thread.gate;
    if (likely(prof_gate_is_open(zone))) {
        bool is_ours = claim_gate();
        if (likely(is_ours && zone->token == token && zone->location)) {
            prof_node_tail(zone)->frame = frame;
            prof_gate_set(zone);
            return 0;
        }
        prof_gate_set(zone);
    }
    return describe_slowly(function, frame, token);
}

NOINLINE uint64_t search_and_begin(ProfTimedFunction *function, uint64_t frame, uint64_t expected)
{
    uint64_t innermost = expected ? prof_private_function_frame(0) : 0;
    return innermost && innermost != expected ? innermost : begin(function, frame);
}

INLINE bool is_zone_of(const ProfSegNode *zone, const ProfTimedFunction *function)
{
    return zone->name_key == prof_load(function->site.cache);
}

/* For a zone that the hint predicts, this does as prof_site_begin_() does. Calling that would put
 * the setting of the frame into the function's time. */
uint64_t prof_private_function_begin(ProfTimedFunction *function, uint64_t frame, uint64_t expected)
{
    ProfSegNode *parent = prof_thread.gate;
    if (!likely((uintptr_t)parent < prof_load(prof_hot_path.begin_limit)))
        return search_and_begin(function, frame, expected);
    if (parent->depth > 0 && !likely(prof_node_tail(parent)->frame == expected)) {
        uint64_t innermost = prof_node_tail(parent)->frame;
        if (!innermost)
            return search_and_begin(function, frame, expected);
        if (expected)
            return innermost;
    }
    prof_gate_mark_busy();
    ProfSegNode *zone = prof_at(prof_load(*prof_thread.hint));
    if (!likely(is_zone_of(zone, function) && zone->location)) {
        prof_thread.searches_left |= 1;
        prof_gate_set(parent);
        return begin(function, frame);
    }
    prof_node_tail(zone)->frame = frame;
    prof_thread_prepare_zone(zone);
    prof_store(zone->open_since, prof_read_counter());
    prof_gate_set(zone);
    return 0;
}

/* The function's zone that is ending (nullable). After a jump out of a recursion there are others
 * of its zones inside that one. */
static ProfSegNode *find_ending(ProfSegNode *zone, const ProfTimedFunction *function,
                                uint64_t lowest_frame, bool *has_others_inside)
{
    for (; zone->depth > 0; zone = prof_zone_outer(zone)) {
        if (!is_zone_of(zone, function))
            continue;
        if (!prof_zone_frame(zone) || prof_zone_frame(zone) >= lowest_frame)
            return zone;
        *has_others_inside = true;
    }
    return NULL;
}

/* One call in 64 is, so that threads seldom write to what they share. */
INLINE bool is_sampled_for_throttle(const ProfSegNode *zone)
{
    return prof_settings.throttles && prof_hash_to_bits(zone->token, 6) == 0;
}

NOINLINE void end_slowly(ProfTimedFunction *function, uint64_t lowest_frame)
{
    bool has_others_inside = false;
    Hold hold = hold_gate();
    /* During a pause most calls have no zone, and each would look through all that are open. */
    ProfSegNode *zone = hold.zone && !prof_is_paused()
                            ? find_ending(hold.zone, function, lowest_frame, &has_others_inside)
                            : NULL;
    uint64_t token = zone && has_others_inside ? prof_token_of(zone) : 0;
    bool is_sampled = zone && is_sampled_for_throttle(zone);
    uint64_t ns =
        is_sampled ? prof_ns_between(zone->open_since, prof_clock_now(), prof_clock_rate()) : 0;
    if (is_sampled)
        prof_node_tail(zone)->frame = 0; /* it may end on the hot path */
    prof_gate_set(hold.gate);
    if (token)
        prof_token_end_(token);
    else
        prof_site_end_(&function->site);
    if (is_sampled)
        prof_throttle_add_sample(&function->throttle, function->site.name, ns);
}

void prof_private_function_end(ProfTimedFunction *function, uint64_t lowest_frame)
{
    ProfSegNode *zone = prof_thread.gate;
    if (likely(prof_gate_is_open(zone))) {
        bool is_ours = claim_gate();
        if (likely(is_ours && is_zone_of(zone, function) &&
                   !(zone->token & PROF_TOKEN_HAS_EXTRAS) &&
                   prof_node_tail(zone)->frame >= lowest_frame && !is_sampled_for_throttle(zone))) {
            uint64_t token = zone->token;
            /* A zone of the program's own, of the same name, may use the node next. Unlike the slow
             * path, the hot one does not clear this. */
            prof_node_tail(zone)->frame = 0;
            prof_gate_set(zone);
            prof_token_end_(token);
            return;
        }
        prof_gate_set(zone);
    }
    end_slowly(function, lowest_frame);
}

bool prof_private_function_is_innermost(const ProfTimedFunction *function)
{
    Hold hold = hold_gate();
    bool is_innermost = hold.zone && is_zone_of(hold.zone, function);
    prof_gate_set(hold.gate);
    return is_innermost;
}

bool prof_private_function_is_open(const ProfTimedFunction *function)
{
    return prof_throttle_finds_open_call(function->site.name);
}

bool prof_private_functions_are_all_recorded(void)
{
    Hold hold = hold_gate();
    bool are_all =
        hold.zone && !prof_thread.dropped && prof_thread_unrecorded()->skipped_count == 0;
    prof_gate_set(hold.gate);
    return are_all;
}

void prof_private_functions_abandon(unsigned count, bool spares_others)
{
    if (!prof_gate_enter(PROF_ENTER_ENDING))
        return;
    const ProfSegNode *zone = prof_thread.zone;
    for (; count > 0 && zone->depth > 0 && (prof_zone_frame(zone) || !spares_others);
         zone = prof_zone_outer(zone))
        count -= prof_zone_frame(zone) != 0;
    if (zone != prof_thread.zone)
        prof_open_zones_end_inside(zone, prof_clock_now());
    prof_gate_leave();
}

bool prof_private_is_up_the_stack(uintptr_t from, uintptr_t to)
{
    int saved_errno = errno;
    bool is_up = prof_is_up_the_stack(from, to);
    errno = saved_errno;
    return is_up;
}

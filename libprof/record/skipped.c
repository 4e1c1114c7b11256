#include "record/skipped.h"

#include "record/clock.h"
#include "record/names.h"
#include "record/thread.h"
#include "segment/hash.h"

#define FIRST_ROOM 8

static ProfThreadBelongings *own(void)
{
    return &prof_thread.track->belongings;
}

static uint32_t hash_of(const char *text)
{
    return prof_hash_text(prof_name_as_recorded(text));
}

static bool make_room(ProfThreadBelongings *stack)
{
    unsigned room = stack->skipped_room ? stack->skipped_room * 4U : FIRST_ROOM;
    ProfSkippedZone *zones =
        room <= PROF_MAX_DEPTH ? prof_arena_alloc(room * sizeof *zones, PROF_CACHE_LINE) : NULL;
    if (!zones)
        return false;
    for (unsigned i = 0; i < stack->skipped_count; i++)
        zones[i] = stack->skipped[i];
    stack->skipped = zones;
    stack->skipped_room = (uint16_t)room;
    return true;
}

bool prof_skipped_push(ProfSkippedZone zone)
{
    ProfThreadBelongings *stack = own();
    if (stack->skipped_count == stack->skipped_room && !make_room(stack))
        return false;
    stack->skipped[stack->skipped_count++] = zone;
    return true;
}

uint64_t prof_skipped_begin(const char *text)
{
    ProfSegNode *outer = prof_thread.zone;
    ProfSkippedZone zone = {++prof_thread.last_token, hash_of(text), outer->depth};
    if (!prof_skipped_push(zone))
        return 0;
    if (outer->depth > 0)
        outer->token |= PROF_TOKEN_HAS_EXTRAS;
    return zone.token;
}

static bool end_from(unsigned index)
{
    const ProfSegNode *outer = prof_thread.zone;
    while (outer->depth > own()->skipped[index].depth)
        outer = prof_at(outer->parent);
    prof_thread_end_inside(outer, outer == prof_thread.zone ? 0 : prof_clock_now());
    own()->skipped_count = (uint16_t)index;
    return true;
}

bool prof_skipped_end_token(uint64_t token)
{
    for (unsigned i = own()->skipped_count; i-- > 0 && own()->skipped[i].token >= token;)
        if (own()->skipped[i].token == token)
            return end_from(i);
    return false;
}

bool prof_skipped_end_named(const char *text, const ProfSegNode *outer)
{
    uint32_t hash = own()->skipped_count > 0 && text ? hash_of(text) : 0;
    for (unsigned i = own()->skipped_count; i-- > 0 && own()->skipped[i].depth >= outer->depth;)
        if (!text || own()->skipped[i].name_hash == hash)
            return end_from(i);
    return false;
}

static bool has_any_inside(const ProfSegNode *outer)
{
    const ProfThreadBelongings *stack = own();
    return stack->skipped_count > 0 &&
           stack->skipped[stack->skipped_count - 1].depth >= outer->depth;
}

void prof_skipped_end_inside(const ProfSegNode *outer)
{
    while (has_any_inside(outer))
        own()->skipped_count--;
}

bool prof_skipped_is_innermost(void)
{
    return has_any_inside(prof_thread.zone);
}

#include "record/thread/skipped-zones.h"

#include "base/hash.h"
#include "record/store/names.h"

#define FIRST_CAPACITY 8

uint32_t prof_skipped_hash(const char *text)
{
    return prof_hash_text(prof_name_as_recorded(text));
}

bool prof_skipped_make_room(void)
{
    if (prof_skipped_has_room())
        return true;
    ProfUnrecordedZones *stack = prof_thread_unrecorded();
    unsigned capacity = stack->skipped_capacity ? stack->skipped_capacity * 4U : FIRST_CAPACITY;
    ProfSkippedZone *zones = capacity <= PROF_MAX_DEPTH
                                 ? prof_arena_alloc(capacity * sizeof *zones, PROF_CACHE_LINE)
                                 : NULL;
    if (!zones)
        return false;
    for (unsigned i = 0; i < stack->skipped_count; i++)
        zones[i] = stack->skipped[i];
    stack->skipped = zones;
    stack->skipped_capacity = capacity;
    return true;
}

const ProfSkippedZone *prof_skipped_find_token(uint64_t token)
{
    const ProfUnrecordedZones *stack = prof_thread_unrecorded();
    for (unsigned i = stack->skipped_count; i-- > 0;)
        if (stack->skipped[i].token == token)
            return &stack->skipped[i];
    return NULL;
}

const ProfSkippedZone *prof_skipped_find_named(const char *text, const ProfSegNode *outer)
{
    const ProfUnrecordedZones *stack = prof_thread_unrecorded();
    uint32_t hash = stack->skipped_count > 0 && text ? prof_skipped_hash(text) : 0;
    for (unsigned i = stack->skipped_count; i-- > 0 && stack->skipped[i].depth >= outer->depth;)
        if (!text || stack->skipped[i].name_hash == hash)
            return &stack->skipped[i];
    return NULL;
}

void prof_skipped_end_inside(const ProfSegNode *outer)
{
    while (prof_skipped_innermost_in(outer))
        prof_thread_unrecorded()->skipped_count--;
}

/* Skipped zones are those that began during a pause. They are in no tree, but each thread keeps a
 * stack of them, so that their ends close nothing else. The thread must have a track, and its gate
 * must be busy: see thread.h. */
#pragma once

#include "record/thread/thread.h"

typedef struct ProfSkippedZone {
    uint64_t token;
    uint32_t name_hash;
    uint16_t depth; /* of the recorded zone that it is in */
} ProfSkippedZone;

uint32_t prof_skipped_hash(const char *text);

static inline bool prof_skipped_has_room(void)
{
    return prof_thread_unrecorded()->skipped_count < prof_thread_unrecorded()->skipped_capacity;
}

/* Makes room on the stack for one more zone. False at the limit on depth or memory. */
bool prof_skipped_make_room(void);

/* The stack must have room. */
static inline void prof_skipped_push(ProfSkippedZone zone)
{
    ProfUnrecordedZones *stack = prof_thread_unrecorded();
    stack->skipped[stack->skipped_count++] = zone;
}

/* Returns the zone's token. The stack must have room. */
static inline uint64_t prof_skipped_begin(uint32_t name_hash)
{
    ProfSegNode *outer = prof_thread.zone;
    uint64_t token = ++prof_thread.last_token;
    prof_skipped_push((ProfSkippedZone){token, name_hash, outer->depth});
    if (!(outer->token & PROF_TOKEN_HAS_EXTRAS))
        prof_zone_note_extras(outer);
    return token;
}

/* The last skipped zone to begin, if it is inside `outer`. Otherwise NULL. */
static inline const ProfSkippedZone *prof_skipped_innermost_in(const ProfSegNode *outer)
{
    const ProfUnrecordedZones *stack = prof_thread_unrecorded();
    unsigned count = stack->skipped_count;
    return count > 0 && stack->skipped[count - 1].depth >= outer->depth ? &stack->skipped[count - 1]
                                                                        : NULL;
}

static inline bool prof_skipped_is_innermost(void)
{
    return prof_skipped_innermost_in(prof_thread.zone) != NULL;
}

/* The skipped zone with this token, or NULL. */
const ProfSkippedZone *prof_skipped_find_token(uint64_t token);

/* The innermost skipped zone of this name inside `outer`, or NULL. A NULL `text` is any name. */
const ProfSkippedZone *prof_skipped_find_named(const char *text, const ProfSegNode *outer);

/* Ends every skipped zone inside `outer`. */
void prof_skipped_end_inside(const ProfSegNode *outer);

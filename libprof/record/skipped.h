/* Zones that began during a pause. They are in no tree, but each thread keeps a stack of them, so
 * that their ends close nothing else. All of these need prof_thread_enter(). */
#pragma once

#include "segment/layout.h"

typedef struct ProfSkippedZone {
    uint64_t token;
    uint32_t name_hash;
    uint16_t depth; /* of the recorded zone that it is in */
} ProfSkippedZone;

/* Returns its token, or 0 if there is no room. */
uint64_t prof_skipped_begin(const char *text);
bool prof_skipped_push(ProfSkippedZone zone);

/* These end a skipped zone, with all that is inside it, and say whether there was one. By name, it
 * must be inside `outer`; a NULL text is any name. */
bool prof_skipped_end_token(uint64_t token);
bool prof_skipped_end_named(const char *text, const ProfSegNode *outer);

void prof_skipped_end_inside(const ProfSegNode *outer);

bool prof_skipped_is_innermost(void);

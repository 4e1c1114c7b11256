/* The zone of an instrumented function has a *frame* while it is open: where that call is on the
 * stack. longjmp(), vfork() and clang's exceptions *abandon* calls without ending their zones, and
 * frames show which those are. Any other zone's frame is 0.
 *
 * A frame's high bits are its *top*: the caller's stack pointer, which a function shares with those
 * inlined in it. The low bits are a tag, for libprof-auto. */
#pragma once

#include "segment/layout.h"

#define PROF_FRAME_TAG_BITS 20

/* A top is a multiple of 16, and below 2^48. */
static inline uint64_t prof_frame_make(uintptr_t top, uint32_t tag)
{
    return (uint64_t)top >> 4 << PROF_FRAME_TAG_BITS | tag;
}

static inline uintptr_t prof_frame_top(uint64_t frame)
{
    return frame >> PROF_FRAME_TAG_BITS << 4;
}

static inline uint32_t prof_frame_tag(uint64_t frame)
{
    return frame % (1U << PROF_FRAME_TAG_BITS);
}

/* `zone` may also be a node of depth 0. */
static inline uint64_t prof_zone_frame(const ProfSegNode *zone)
{
    return zone->depth > 0 ? prof_node_tail(zone)->frame : 0;
}

/* If the call of libprof whose frame has this `top` has taken the place of an open function's, ends
 * that function's zone and those inside it. Needs prof_gate_enter(). */
void prof_function_frames_end_replaced(uintptr_t top);

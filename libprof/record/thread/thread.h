/* What each thread knows about itself, and the gate between the hot path and everything else. */
#pragma once

#include "record/thread/hot-path.h"
#include "record/tracks/track.h"

/* Initial-exec TLS comes out of a small reserve when the library is opened with dlopen(). */
typedef struct {
    /* The innermost zone while the hot path may run; a busy gate inside one of our calls, which
     * keeps signal handlers out; and otherwise PROF_GATE_PAUSED or PROF_GATE_CLOSED. */
    ProfSegNode *gate;
    ProfRef *hint; /* the hint that predicts the next begin */
    uint64_t last_token;
    ProfTrack *track;
    ProfSegNode *zone; /* the innermost zone; out of date while the gate is open */
    uint32_t dropped;  /* zones open inside `zone` that could not be recorded */
    ProfRef given_name;
    int saved_errno;
    bool is_ending; /* its exit handler has run, so it gives its track back whenever it can */
    bool is_in_instrument;       /* what the user's `read` does is not recorded, and is no loss */
    uint8_t calls_since_attempt; /* since it last tried, in vain, to get a track */
    /* It has a track, and `zone` is up to date. A gate that was seen shut does not prove that: a
     * signal handler may have opened it since. */
    bool knows_zone;
} ProfThread;

static_assert(sizeof(ProfThread) < 64, "dlopen() must keep working");

extern __attribute__((visibility("hidden"),
                      tls_model("initial-exec"))) _Thread_local ProfThread prof_thread;

static inline ProfThreadResources *prof_thread_resources(void)
{
    return &prof_thread.track->resources;
}

#define PROF_GATE_CLOSED ((ProfSegNode *)-1)

/* It is the negative of the call's place on the stack. That shows whether a later call is inside
 * it, or a signal handler has jumped out of it. */
#define PROF_GATE_BUSY_HERE ((ProfSegNode *)-(uintptr_t)__builtin_dwarf_cfa())

static inline bool prof_gate_is_open(const ProfSegNode *gate)
{
    return (intptr_t)gate >= 0;
}

static inline bool prof_gate_is_busy(const ProfSegNode *gate)
{
    return (intptr_t)gate < (intptr_t)PROF_GATE_PAUSED;
}

/* In an open zone's token, it sends the end down the slow path: the call has a note, instruments'
 * readings or skipped zones inside it. */
#define PROF_TOKEN_HAS_EXTRAS (UINT64_C(1) << 62)

static inline uint64_t prof_token_of(const ProfSegNode *zone)
{
    return zone->token & ~PROF_TOKEN_HAS_EXTRAS;
}

/* Gives a call that is beginning its token. */
static inline uint64_t prof_thread_prepare_zone(ProfSegNode *zone)
{
    prof_thread.hint = &zone->child_hint;
    return zone->token = ++prof_thread.last_token;
}

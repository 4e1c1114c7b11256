/* Each thread's recording state. Its `gate` decides, in one comparison, whether a call may take the
 * hot path. The gate is:
 *
 *   open    the innermost zone: the hot path may run
 *   busy    PROF_GATE_BUSY_HERE: the thread is inside one of our calls, so signal handlers keep out
 *   paused  PROF_GATE_PAUSED: it would be open, but for prof_pause()
 *   closed  PROF_GATE_CLOSED: every call takes the slow path */
#pragma once

#include "record/thread/hot-path.h"
#include "record/tracks/track.h"

/* Initial-exec TLS comes out of a small reserve when the library is opened with dlopen(). */
typedef struct {
    ProfSegNode *gate;
    ProfRef *hint; /* a node's child_hint or sibling_hint, which predicts the next begin */
    /* A token identifies one call of a zone, so that the end of a scope finds its begin. */
    uint64_t last_token;
    ProfTrack *track;
    ProfSegNode *zone; /* the innermost zone; out of date while the gate is open */
    uint32_t dropped;  /* zones open inside `zone` that could not be recorded */
    ProfRef given_name;
    int saved_errno;
    /* These two share a byte. Both change only while the gate is busy, which keeps handlers out. */
    bool is_ending : 1;          /* the thread is exiting, so it gives its track back when it can */
    bool is_in_instrument : 1;   /* what the user's `read` does is not recorded, and is no loss */
    uint8_t calls_since_attempt; /* since it last failed to get a track; wraps to 0 */
    /* The thread has a track, and `zone` is up to date. A gate that was seen not to be open does
     * not prove that: a signal handler may have opened it since. */
    bool knows_zone;
    /* After a wrong hint, begins search at once until this many hints would have been right. */
    uint8_t searches_left;
} ProfThread;

static_assert(sizeof(ProfThread) < 64, "dlopen() must keep working");

extern __attribute__((visibility("hidden"),
                      tls_model("initial-exec"))) _Thread_local ProfThread prof_thread;

static inline ProfThreadResources *prof_thread_resources(void)
{
    return &prof_thread.track->resources;
}

static inline ProfUnrecordedZones *prof_thread_unrecorded(void)
{
    return &prof_thread_resources()->unrecorded;
}

static inline bool prof_thread_is_in_fiber(void)
{
    return prof_thread_resources()->fiber != NULL;
}

/* Makes `zone` the innermost, with no assumption about what came before in it. */
static inline void prof_thread_continue_in(ProfSegNode *zone)
{
    prof_thread.zone = zone;
    prof_thread.hint = &zone->child_hint;
}

#define PROF_GATE_CLOSED ((ProfSegNode *)-1)

/* A busy gate is the negative of the current call's address on the stack. That shows whether a
 * later call is inside this one, or a signal handler has jumped out of it. */
#define PROF_GATE_BUSY_HERE ((ProfSegNode *)-(uintptr_t)__builtin_dwarf_cfa())

/* Always inlined, since the gate holds the caller's place on the stack. */
static inline __attribute__((always_inline)) void prof_gate_mark_busy(void)
{
    prof_thread.gate = PROF_GATE_BUSY_HERE;
    prof_fence_for_signals();
}

static inline void prof_gate_set(ProfSegNode *gate)
{
    prof_fence_for_signals();
    prof_thread.gate = gate;
}

static inline bool prof_gate_is_open(const ProfSegNode *gate)
{
    return (intptr_t)gate >= 0;
}

static inline bool prof_gate_is_busy(const ProfSegNode *gate)
{
    return (intptr_t)gate < (intptr_t)PROF_GATE_PAUSED;
}

/* In an open zone's token, this bit sends the end down the slow path: the call has a note,
 * instruments' readings or skipped zones inside it, or is filed under another path. */
#define PROF_TOKEN_HAS_EXTRAS (UINT64_C(1) << 62)

/* A zone that cannot be recorded is "dropped". Its token is this bit and its thread's base, plus
 * how many dropped zones were open already. */
#define PROF_TOKEN_IS_DROPPED (UINT64_C(1) << 63)

/* Each thread counts its tokens from a base of its own, so that a token shows where it began. */
#define PROF_TOKEN_BASE_SHIFT 40
#define PROF_TOKEN_BASES (UINT32_C(1) << 21)

static inline uint32_t prof_token_base(uint64_t token)
{
    return (token >> PROF_TOKEN_BASE_SHIFT) % (2 * (uint64_t)PROF_TOKEN_BASES);
}

/* Other threads may read a zone's token. */
static inline uint64_t prof_token_of(const ProfSegNode *zone)
{
    return prof_load(zone->token) & ~PROF_TOKEN_HAS_EXTRAS;
}

static inline void prof_zone_note_extras(ProfSegNode *zone)
{
    prof_store(zone->token, zone->token | PROF_TOKEN_HAS_EXTRAS);
}

/* Gives a call that is beginning its token. */
static inline uint64_t prof_thread_prepare_zone(ProfSegNode *zone)
{
    prof_thread.hint = &zone->child_hint;
    uint64_t token = ++prof_thread.last_token;
    prof_store(zone->token, token);
    __builtin_prefetch(zone->rows); /* for its end */
    return token;
}

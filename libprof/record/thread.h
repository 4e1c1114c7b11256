/* What each thread knows about itself, and the gate between the hot path and everything else. */
#pragma once

#include "record/track.h"

/* Initial-exec TLS comes out of a small reserve when the library is opened with dlopen(). */
typedef struct {
    /* The innermost zone while the hot path may run, PROF_BUSY inside one of our calls, which
     * keeps signal handlers out, and otherwise NULL. */
    ProfSegNode *gate;
    ProfRef *hint; /* the hint that predicts the next begin */
    uint64_t last_token;
    ProfTrack *track;
    ProfSegNode *zone; /* the innermost zone; out of date while the gate is open */
    uint32_t dropped;  /* zones open inside `zone` that could not be recorded */
    ProfRef given_name;
    int saved_errno;
    bool is_ending; /* its exit handler has run, so it gives its track back whenever it can */
    bool is_in_instrument; /* what the user's `read` does is not recorded, and is no loss */
} ProfThread;

static_assert(sizeof(ProfThread) < 64, "dlopen() must keep working");

extern __attribute__((visibility("hidden"),
                      tls_model("initial-exec"))) _Thread_local ProfThread prof_thread;

#define PROF_BUSY ((ProfSegNode *)1)

static inline bool prof_gate_is_open(const ProfSegNode *gate)
{
    return (uintptr_t)gate > (uintptr_t)PROF_BUSY;
}

/* A begin is hot only if the gate is above this: PROF_BUSY, plus these bits. */
extern __attribute__((visibility("hidden"))) uintptr_t prof_begin_floor;
#define PROF_FLOOR_PAUSED ((uintptr_t)1 << 63)
#define PROF_FLOOR_INSTRUMENTS ((uintptr_t)1 << 62)

static inline bool prof_is_paused(void)
{
    return prof_load(prof_begin_floor) & PROF_FLOOR_PAUSED;
}

/* In an open zone's token, it sends the end down the slow path: the call has a note, instruments'
 * readings or skipped zones inside it. */
#define PROF_TOKEN_HAS_EXTRAS (UINT64_C(1) << 62)

static inline uint64_t prof_token_of(const ProfSegNode *zone)
{
    return zone->token & ~PROF_TOKEN_HAS_EXTRAS;
}

typedef enum {
    PROF_ENTER_ADDING, /* the call adds something, so a refusal is a loss */
    PROF_ENTER_ENDING, /* it ends something whose begin was refused too */
} ProfEnterReason;

/* Starts the run, gives the thread a track and lets that catch up, if need be. If it returns true,
 * `track` and `zone` are valid until prof_thread_leave(), which restores errno. */
bool prof_thread_enter(ProfEnterReason reason);
void prof_thread_leave(void);

/* The same for a call that adds something new, which a pause turns away. */
static inline bool prof_thread_enter_unless_paused(void)
{
    return !prof_is_paused() && prof_thread_enter(PROF_ENTER_ADDING);
}

/* Ends the innermost zone. */
void prof_thread_end_zone(uint64_t now);

/* Ends what is open inside `outer`, counting each as misuse. */
void prof_thread_end_inside(const ProfSegNode *outer, uint64_t now);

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
} ProfThread;

static_assert(sizeof(ProfThread) < 64, "dlopen() must keep working");

extern __attribute__((visibility("hidden"),
                      tls_model("initial-exec"))) _Thread_local ProfThread prof_thread;

#define PROF_BUSY ((ProfSegNode *)1)

static inline bool prof_gate_is_open(const ProfSegNode *gate)
{
    return (uintptr_t)gate > (uintptr_t)PROF_BUSY;
}

typedef enum {
    PROF_ENTER_ADDING, /* the call adds something, so a refusal is a loss */
    PROF_ENTER_ENDING, /* it ends something whose begin was refused too */
} ProfEnterReason;

/* Starts the run and gives the thread a track if need be. If it returns true, `track` and `zone`
 * are valid until prof_thread_leave(), which restores errno. */
bool prof_thread_enter(ProfEnterReason reason);
void prof_thread_leave(void);

/* Ends the innermost zone. */
void prof_thread_end_zone(uint64_t now);

/* Ends what is open inside `outer`, counting each as misuse. */
void prof_thread_end_inside(const ProfSegNode *outer, uint64_t now);

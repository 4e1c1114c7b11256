/* How every recording call but the hot path begins and ends. Entering marks the thread's gate
 * (see thread.h) as busy, which keeps its signal handlers out, and makes the thread ready to
 * record. This also cleans up after a thread that exits, or that has jumped out of such a call. */
#pragma once

#include "record/thread/thread.h"

typedef enum {
    PROF_ENTER_ADDING, /* the call adds something, so a refusal is a loss */
    PROF_ENTER_ENDING, /* it ends something whose begin was refused too */
} ProfEnterReason;

/* Starts the run, gives the thread a track and brings that up to date, if need be. If it returns
 * true, prof_thread's `track` and `zone` are valid until prof_gate_leave(), which restores errno.
 * The same function must call both, since the gate holds its place on the stack. `name` (nullable)
 * is for a thread that has no track yet. */
#define prof_gate_enter(reason) prof_gate_enter_as(reason, NULL, PROF_GATE_BUSY_HERE)
bool prof_gate_enter_as(ProfEnterReason reason, const char *name, ProfSegNode *busy_gate);
void prof_gate_leave(void);

/* The same for a call that adds something new, which is ignored during a pause. */
#define prof_gate_enter_unless_paused() (!prof_is_paused() && prof_gate_enter(PROF_ENTER_ADDING))

/* Whether the address `now` seems to be higher up the same stack as `then`. It may change errno. */
bool prof_is_up_the_stack(uintptr_t then, uintptr_t now);

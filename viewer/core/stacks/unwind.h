/* Turns a thread's registers and a copy of the top of its stack into its calls, by the call frame
 * information that compilers write for exceptions. It needs no frame pointers. */
#pragma once

#include "core/stacks/address-space.h"
#include "segment/timer-slots.h"

#define PROF_MAX_FRAMES 256

typedef struct {
    const uint64_t *registers;
    const char *bytes; /* from the stack pointer up */
    size_t size;
} ProfStackCopy;

typedef struct {
    guint count;
    /* How many of the outermost only start the thread. It is not all of them. */
    guint startup_count;
    gboolean is_whole;
    const ProfFrame *frames[PROF_MAX_FRAMES]; /* the innermost first; at least one */
} ProfStack;

void prof_unwind(ProfAddressSpace *space, ProfStackCopy copy, ProfStack *stack);

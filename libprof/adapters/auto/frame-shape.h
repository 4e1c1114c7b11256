/* Where the top of a function's frame is, as seen from one call of the entry hook in its code. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What the entry hook sees of the code that called it. */
typedef struct {
    void *pc;        /* where the hook returns to */
    void *call_site; /* where that code's own frame returns to */
    uintptr_t stack_pointer, frame_pointer;
} ProfEntry;

typedef struct {
    uint32_t size;   /* from the stack pointer, as first seen; 0 if the shape is unknown */
    uint32_t offset; /* of the top from the frame pointer, or 0 if `size` is fixed */
    void *code;      /* the start of the function that has the frame: the outermost, if inlined */
} ProfFrameShape;

/* Asks the unwinder, so it must be called inside that very call of the hook. */
ProfFrameShape prof_frame_shape_measure(const ProfEntry *entry);

/* The start of the function that has this return address (nullable). */
void *prof_frame_code_at(void *call_site);

static inline uintptr_t prof_frame_shape_top(ProfFrameShape shape, uintptr_t stack_pointer,
                                             uintptr_t frame_pointer)
{
    return shape.offset ? frame_pointer + shape.offset : stack_pointer + shape.size;
}

/* Where a library's code is, to tell by a return address whether a call came from it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uintptr_t start, size;
} ProfCodeRange;

/* Of the library that this is compiled into. */
static inline ProfCodeRange prof_own_code(void)
{
    /* The linker defines these two. */
    extern __attribute__((visibility("hidden"))) const char __ehdr_start[], __etext[];
    return (ProfCodeRange){(uintptr_t)__ehdr_start, (uintptr_t)__etext - (uintptr_t)__ehdr_start};
}

static inline bool prof_code_range_has(ProfCodeRange range, const void *address)
{
    return (uintptr_t)address - range.start < range.size;
}

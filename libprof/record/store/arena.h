/* The segment's memory. Its whole capacity is mapped at once, so nothing ever moves; the file
 * behind it grows with use. */
#pragma once

#include "segment/layout.h"

/* Hidden in the declaration too, so that the hot path reaches it without an indirection. */
extern __attribute__((visibility("hidden"))) char *prof_arena_base;

static inline void *prof_at(ProfRef ref)
{
    return prof_arena_base + ref;
}

static inline ProfRef prof_ref_of(const void *record)
{
    return (ProfRef)((const char *)record - prof_arena_base);
}

static inline ProfSegHeader *prof_header(void)
{
    return prof_at(0);
}

/* Maps a zeroed segment and sets its capacity. With no `file_name`, or if the file cannot be
 * made, the memory is private. Needs the lock. */
bool prof_arena_open(const char *file_name);

/* Zeroed memory that is never freed (transfer none), or NULL if the segment is full. It takes the
 * lock only when the file must grow. */
void *prof_arena_alloc(size_t size, uint32_t alignment);

static inline bool prof_arena_holds(const void *record)
{
    return (uintptr_t)record - (uintptr_t)prof_arena_base < prof_header()->capacity;
}

typedef struct {
    char *bytes; /* a private mapping (nullable) */
    uint32_t size;
} ProfArenaCopy;

/* Copies the segment (transfer full): munmap() the copy, or adopt it. */
ProfArenaCopy prof_arena_copy(void);
/* In a forked child: puts `copy` (transfer full) in the segment's place. */
void prof_arena_adopt_copy(ProfArenaCopy copy);

/* How much of the segment can be read without a fault. */
uint32_t prof_arena_size(void);

/* Every record that this process has made lies below this offset. */
uint32_t prof_arena_used(void);

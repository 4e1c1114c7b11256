/* The floor: the two counter reads that any timer needs, and nothing else. */
#include "segment/ticks.h"

static inline void end_bare(const uint64_t *begin)
{
    __asm__ volatile("" : : "r"(prof_read_counter() - *begin));
}

#define ZONE(name) UNTIL_BLOCK_ENDS(uint64_t, end_bare) = prof_read_counter()
#define SHAPES bare_shapes
#include "shapes-of-zones.h"

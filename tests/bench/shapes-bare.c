/* The floor: the two counter reads that any timer needs, and nothing else. */
#include "segment/ticks.h"

static inline void end_bare(const uint64_t *begin)
{
    __asm__ volatile("" : : "r"(prof_read_counter() - *begin));
}

#define JOIN(prefix, id) prefix##id
#define BARE(id) \
    __attribute__((cleanup(end_bare), unused)) uint64_t JOIN(begin_, id) = prof_read_counter()
#define ZONE(name) BARE(__COUNTER__)
#define SHAPES bare_shapes
#include "shapes-of-zones.h"

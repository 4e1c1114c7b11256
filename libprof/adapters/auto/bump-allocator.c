#include "adapters/auto/bump-allocator.h"

#include "base/tsan.h"

#include <stdalign.h>
#include <string.h>
#include <sys/mman.h>

#define SLAB_SIZE ((size_t)256 << 10)
#define MAX_SLABS 256

void *prof_bump_allocate(size_t size)
{
    static char *slab;
    static size_t left, slab_count;
    size = (size + alignof(void *) - 1) & ~(alignof(void *) - 1);
    if (size > left) {
        char *fresh =
            size > SLAB_SIZE || slab_count == MAX_SLABS
                ? MAP_FAILED
                : mmap(NULL, SLAB_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (fresh == MAP_FAILED)
            return NULL;
        prof_hide_from_tsan(fresh, SLAB_SIZE);
        slab = fresh;
        left = SLAB_SIZE;
        slab_count++;
    }
    left -= size;
    return slab + left;
}

const char *prof_bump_copy_text(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = prof_bump_allocate(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

#include "adapters/auto/bump-allocator.h"

#include <stdalign.h>
#include <string.h>
#include <sys/mman.h>

#define CHUNK_SIZE ((size_t)256 << 10)
#define MAX_CHUNKS 256

void *prof_store_allocate(size_t size)
{
    static char *chunk;
    static size_t left, chunk_count;
    size = (size + alignof(void *) - 1) & ~(alignof(void *) - 1);
    if (size > left) {
        char *fresh = size > CHUNK_SIZE || chunk_count == MAX_CHUNKS
                          ? MAP_FAILED
                          : mmap(NULL, CHUNK_SIZE, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (fresh == MAP_FAILED)
            return NULL;
        chunk = fresh;
        left = CHUNK_SIZE;
        chunk_count++;
    }
    left -= size;
    return chunk + left;
}

const char *prof_store_text(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = prof_store_allocate(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

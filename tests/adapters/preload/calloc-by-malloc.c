/* An allocator in a shared library that makes one form out of another. */
#include <stdlib.h>
#include <string.h>

void *calloc(size_t count, size_t size)
{
    size_t bytes;
    void *memory = __builtin_mul_overflow(count, size, &bytes) ? NULL : malloc(bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

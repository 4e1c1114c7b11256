/* An instrument of our own. Run it with PROF_INSTRUMENTS=page_faults,cycles for more. */
#include <prof.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local uint64_t allocated;

static uint64_t read_allocated(void *unused)
{
    (void)unused;
    return allocated;
}

int main(void)
{
    prof_instrument_add("allocated", "B", read_allocated, NULL);
    for (size_t size = 1000000; size <= 5000000; size += 1000000) {
        PROF_SCOPE("fill");
        char *block = malloc(size);
        allocated += size;
        if (block)
            explicit_bzero(block, size);
        free(block);
    }
    return prof_print(stdout, PROF_PRINT_STDDEV);
}

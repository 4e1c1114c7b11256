#include "core/base/out-of-memory.h"

static void (*handler)(void);

void prof_on_out_of_memory(void (*leave)(void))
{
    handler = leave;
}

void prof_run_out_of_memory(void)
{
    if (handler)
        handler();
    g_error("Out of memory while reading a snapshot");
}

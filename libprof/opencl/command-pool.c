#include "opencl/command-pool.h"

#include "base/atomics.h"
#include "base/tsan.h"

#include <pthread.h>
#include <sys/mman.h>

#define SLAB_COMMANDS 1024

/* An error-checking mutex, so that exit handlers that run from a signal handler do not deadlock. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static ProfCommand *free_list, *unused, *unused_end;
static ProfCommand *freed; /* only ever taken whole, which needs no lock */

static ProfCommand *take_unused(void)
{
    if (unused == unused_end) {
        void *slab = mmap(NULL, SLAB_COMMANDS * sizeof *unused, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (slab == MAP_FAILED)
            return NULL;
        prof_hide_from_tsan(slab, SLAB_COMMANDS * sizeof *unused);
        unused = slab;
        unused_end = unused + SLAB_COMMANDS;
    }
    return unused++;
}

ProfCommand *prof_command_pool_alloc(void)
{
    if (pthread_mutex_lock(&lock) != 0)
        return NULL;
    ProfCommand *command = free_list ? free_list : prof_exchange(freed, NULL);
    if (command)
        free_list = command->next;
    else
        command = take_unused();
    /* Prefetches the next free command: it was last used on another core, or too long ago to be in
     * the cache. */
    for (size_t at = 0; free_list && at < sizeof *free_list; at += PROF_CACHE_LINE)
        __builtin_prefetch((char *)free_list + at, 1);
    pthread_mutex_unlock(&lock);
    return command;
}

void prof_command_pool_free(ProfCommand *command)
{
    prof_push(freed, command);
}

void prof_command_pool_forget(void)
{
    lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    free_list = unused = unused_end = freed = NULL;
}

#include "opencl/command-pool.h"

#include "base/atomics.h"

#include <pthread.h>
#include <sys/mman.h>

#define CHUNK_COMMANDS 1024

/* It checks for errors, so that exit handlers that run from a signal handler are turned away. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static ProfCommand *spare, *unused, *unused_end;
static ProfCommand *given_back; /* only ever taken whole, which needs no lock */

static ProfCommand *take_unused(void)
{
    if (unused == unused_end) {
        void *chunk = mmap(NULL, CHUNK_COMMANDS * sizeof *unused, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (chunk == MAP_FAILED)
            return NULL;
        unused = chunk;
        unused_end = unused + CHUNK_COMMANDS;
    }
    return unused++;
}

ProfCommand *prof_pool_take(void)
{
    if (pthread_mutex_lock(&lock) != 0)
        return NULL;
    ProfCommand *command = spare ? spare : prof_exchange(given_back, NULL);
    if (command)
        spare = command->next;
    else
        command = take_unused();
    /* It was last used on another core, or a whole backlog ago. */
    for (size_t at = 0; spare && at < sizeof *spare; at += PROF_CACHE_LINE)
        __builtin_prefetch((char *)spare + at, 1);
    pthread_mutex_unlock(&lock);
    return command;
}

void prof_pool_give_back(ProfCommand *command)
{
    prof_push(given_back, command);
}

void prof_pool_forget(void)
{
    lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    spare = unused = unused_end = given_back = NULL;
}

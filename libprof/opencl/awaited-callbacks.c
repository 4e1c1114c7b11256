#include "opencl/awaited-callbacks.h"

#include "base/atomics.h"
#include "base/hash.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

#define CHAINS 4096
#define MAX_AWAITED 65536

typedef struct Callback {
    LIST_ENTRY(Callback) link;
    cl_event event;
    ProfEventCallback function;
    void *data;
} Callback;

/* Never held across a call to the driver or the program. An error-checking mutex, so that exit
 * handlers that run from a signal handler do not deadlock. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static LIST_HEAD(, Callback) chains[CHAINS];
static size_t count;

/* NULL if there is no room. */
static Callback *add(Callback wanted)
{
    Callback *callback = prof_load(count) < MAX_AWAITED ? malloc(sizeof *callback) : NULL;
    if (!callback || pthread_mutex_lock(&lock) != 0) {
        free(callback);
        return NULL;
    }
    *callback = wanted;
    LIST_INSERT_HEAD(&chains[prof_hash_pointer(wanted.event) % CHAINS], callback, link);
    prof_store(count, count + 1);
    pthread_mutex_unlock(&lock);
    return callback;
}

static void drop(Callback *callback)
{
    if (pthread_mutex_lock(&lock) != 0)
        return;
    LIST_REMOVE(callback, link);
    prof_store(count, count - 1);
    pthread_mutex_unlock(&lock);
    free(callback);
}

static void run(cl_event event, cl_int status, void *awaited)
{
    Callback *callback = awaited;
    ProfEventCallback function = callback->function;
    void *data = callback->data;
    drop(callback);
    function(event, status, data);
}

cl_int prof_callback_set(cl_event event, cl_int status, ProfEventCallback function, void *data)
{
    Callback *callback =
        function ? add((Callback){.event = event, .function = function, .data = data}) : NULL;
    if (!callback)
        return prof_driver.clSetEventCallback(event, status, function, data);
    cl_int error = prof_driver.clSetEventCallback(event, status, run, callback);
    if (error != CL_SUCCESS)
        drop(callback);
    return error;
}

bool prof_callback_is_awaited(cl_event event)
{
    /* Relaxed is enough: a callback that is being set just now may be missed either way. */
    if (prof_load(count) == 0)
        return false;
    if (pthread_mutex_lock(&lock) != 0)
        return true;
    const Callback *callback = LIST_FIRST(&chains[prof_hash_pointer(event) % CHAINS]);
    while (callback && callback->event != event)
        callback = LIST_NEXT(callback, link);
    pthread_mutex_unlock(&lock);
    return callback != NULL;
}

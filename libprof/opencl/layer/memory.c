#include "opencl/layer/memory.h"

#include "base/atomics.h"
#include "base/hash.h"
#include "opencl/devices.h"
#include "opencl/layer/errors.h"
#include "opencl/layer/hooks.h"
#include "record/plugin/tallies.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_CHAINS 256

/* One for each thing that the program holds, so the table grows only as the program does. */
typedef struct Allocation {
    struct Allocation *next;
    const void *handle;
    cl_mem parent;          /* (nullable) whose memory it uses, and which it keeps alive */
    ProfDeviceTrack *track; /* (nullable) */
    uint64_t bytes;         /* of its own */
    uint64_t references;    /* the program's, and its children's */
    ProfRef zone, call;
    unsigned forks;
} Allocation;

/* Never held across a call to the driver. An error-checking mutex, so that exit handlers that run
 * from a signal handler do not deadlock. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static Allocation *first_chains[FIRST_CHAINS], **chains = first_chains;
static size_t chain_count = FIRST_CHAINS, allocation_count;
static unsigned forks; /* a child's run has none of its parent's memory */
static size_t most_allocations;
static uint64_t launches; /* since the number of allocations last reached a new high */

static Allocation **link_to(const void *handle)
{
    Allocation **link = &chains[prof_hash_pointer(handle) & (chain_count - 1)];
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

/* With no room for a larger table, the chains just get longer. */
static void grow(void)
{
    Allocation **old = chains, **larger = calloc(4 * chain_count, sizeof(Allocation *));
    if (!larger)
        return;
    chains = larger;
    chain_count *= 4;
    for (size_t i = 0; i < chain_count / 4; i++) {
        for (Allocation *each = old[i], *next; each; each = next) {
            next = each->next;
            each->next = NULL;
            *link_to(each->handle) = each;
        }
    }
    if (old != first_chains)
        free(old);
}

static void finish(Allocation *allocation, unsigned steps)
{
    if (allocation->bytes > 0 && allocation->forks == forks)
        prof_private_count_memory(allocation->track, steps, allocation->bytes);
    free(allocation);
}

/* Returns (transfer full) (nullable) the allocation, if that was its last reference. */
static Allocation *drop_reference(const void *handle)
{
    if (pthread_mutex_lock(&lock) != 0)
        return NULL;
    Allocation **link = link_to(handle), *last = *link && --(*link)->references == 0 ? *link : NULL;
    if (last) {
        *link = last->next;
        allocation_count--;
    }
    pthread_mutex_unlock(&lock);
    return last;
}

static void add_reference(const void *handle)
{
    if (pthread_mutex_lock(&lock) != 0)
        return;
    if (*link_to(handle))
        (*link_to(handle))->references++;
    pthread_mutex_unlock(&lock);
}

void prof_memory_count_launch(void)
{
    prof_add(launches, 1);
}

static void add(const char *call, const ProfDevice *device, Allocation facts, bool is_uploaded)
{
    Allocation *allocation = malloc(sizeof *allocation);
    if (!allocation || !device || pthread_mutex_lock(&lock) != 0) {
        prof_private_count_loss(PROF_LOSS_MEMORY, prof_private_name(call));
        free(allocation);
        return;
    }
    /* A handle that is still here was freed unseen, as when its context went. */
    Allocation **link = link_to(facts.handle), *stale = *link;
    *allocation = facts;
    allocation->next = stale ? stale->next : NULL;
    allocation->track = device->track;
    allocation->references = 1;
    allocation->call = prof_private_name(call);
    allocation->zone =
        facts.bytes > 0 ? prof_private_charge_allocation(facts.bytes, is_uploaded) : 0;
    allocation->forks = forks;
    *link = allocation;
    if (!stale && ++allocation_count > chain_count)
        grow();
    ProfTally growth = {
        .kind = PROF_KIND_GROWTH, .zone = allocation->zone, .names = {allocation->call}};
    if (allocation_count > most_allocations && facts.bytes > 0) {
        most_allocations = allocation_count;
        growth.value = prof_exchange(launches, 0);
    }
    pthread_mutex_unlock(&lock);

    if (stale)
        finish(stale, PROF_MEMORY_RELEASED | PROF_MEMORY_FREED);
    if (facts.parent)
        add_reference(facts.parent);
    if (facts.bytes > 0)
        prof_private_count_memory(device->track, PROF_MEMORY_ALLOCATED, facts.bytes);
    if (growth.value > 0) {
        growth.at = prof_private_now();
        prof_private_tally_on_device(device->track, &growth);
    }
}

#define ASK(object, what, answer) \
    prof_driver.clGetMemObjectInfo(object, what, sizeof(typeof(answer)), &(answer), NULL)

void prof_memory_add_object(const char *call, cl_mem object)
{
    int saved_errno = errno;
    cl_context context = NULL;
    cl_mem parent = NULL;
    cl_mem_flags flags = 0;
    cl_bool is_in_shared_memory = CL_FALSE;
    size_t size = 0;
    ASK(object, CL_MEM_CONTEXT, context);
    ASK(object, CL_MEM_ASSOCIATED_MEMOBJECT, parent);
    ASK(object, CL_MEM_FLAGS, flags);
    if (flags & CL_MEM_USE_HOST_PTR)
        ASK(object, CL_MEM_USES_SVM_POINTER, is_in_shared_memory);
    if (!parent && !is_in_shared_memory)
        ASK(object, CL_MEM_SIZE, size);
    if (context && prof_private_start())
        add(call, prof_device_of_context(context),
            (Allocation){.handle = object, .parent = parent, .bytes = size},
            flags & CL_MEM_COPY_HOST_PTR);
    errno = saved_errno;
}

void prof_memory_add_block(const char *call, cl_context context, cl_device_id device,
                           const void *block, uint64_t bytes)
{
    int saved_errno = errno;
    if (prof_private_start())
        add(call,
            device ? prof_device_get(device, prof_device_ask_whole(device))
                   : prof_device_of_context(context),
            (Allocation){.handle = block, .bytes = bytes}, false);
    errno = saved_errno;
}

void prof_memory_free_block(const void *block)
{
    Allocation *allocation = drop_reference(block);
    if (allocation)
        finish(allocation, PROF_MEMORY_RELEASED | PROF_MEMORY_FREED);
}

bool prof_memory_get_size(const void *block, uint64_t *bytes)
{
    if (pthread_mutex_lock(&lock) != 0)
        return false;
    const Allocation *allocation = *link_to(block);
    if (allocation)
        *bytes = allocation->bytes;
    pthread_mutex_unlock(&lock);
    return allocation != NULL;
}

static cl_int hook_clRetainMemObject(cl_mem object)
{
    cl_int error = prof_driver.clRetainMemObject(object);
    if (error == CL_SUCCESS)
        add_reference(object);
    return error;
}

static void on_destroyed(cl_mem object, void *allocation)
{
    (void)object;
    finish(allocation, PROF_MEMORY_FREED);
}

/* An unfinished command may keep the object alive, and then only the driver knows when it goes. */
static void release(Allocation *allocation)
{
    unsigned steps = PROF_MEMORY_RELEASED | PROF_MEMORY_FREED;
    if (allocation->bytes > 0 && prof_private_count_pending(0) > 0) {
        prof_private_count_memory(allocation->track, PROF_MEMORY_RELEASED, allocation->bytes);
        if (prof_driver.clSetMemObjectDestructorCallback((cl_mem)allocation->handle, on_destroyed,
                                                         allocation) == CL_SUCCESS)
            return;
        steps = PROF_MEMORY_FREED;
    }
    finish(allocation, steps);
}

static cl_int hook_clReleaseMemObject(cl_mem object)
{
    cl_mem next = object;
    for (Allocation *allocation; next && (allocation = drop_reference(next));) {
        next = allocation->parent;
        release(allocation);
    }
    return prof_driver.clReleaseMemObject(object);
}

static void *hook_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size,
                             unsigned alignment)
{
    prof_private_begin("clSVMAlloc");
    void *block = prof_driver.clSVMAlloc(context, flags, size, alignment);
    if (block)
        prof_memory_add_block("clSVMAlloc", context, NULL, block, size);
    else
        prof_error_count("clSVMAlloc", PROF_RETURNED_NULL, NULL);
    prof_private_end("clSVMAlloc");
    return block;
}

static void hook_clSVMFree(cl_context context, void *block)
{
    prof_private_begin("clSVMFree");
    prof_memory_free_block(block);
    prof_driver.clSVMFree(context, block);
    prof_private_end("clSVMFree");
}

static void list_unreleased(void)
{
    if (pthread_mutex_trylock(&lock) != 0)
        return;
    for (size_t i = 0; i < chain_count; i++)
        for (const Allocation *each = chains[i]; each; each = each->next)
            if (each->bytes > 0)
                prof_private_tally_on_device(each->track, &(ProfTally){.kind = PROF_KIND_UNRELEASED,
                                                                       .zone = each->zone,
                                                                       .names = {each->call},
                                                                       .value = each->bytes});
    pthread_mutex_unlock(&lock);
}

static void forget_in_child(void)
{
    lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    chains = memset(first_chains, 0, sizeof first_chains);
    chain_count = FIRST_CHAINS;
    allocation_count = most_allocations = launches = 0;
    forks++;
    prof_devices_forget();
}

void prof_hook_memory(cl_icd_dispatch *table)
{
    static ProfCollector at_exit = {.end = list_unreleased};
    prof_private_add_collector(&at_exit);
    pthread_atfork(NULL, NULL, forget_in_child);
    PROF_HOOK(table, clRetainMemObject);
    PROF_HOOK(table, clReleaseMemObject);
    PROF_HOOK(table, clSVMAlloc);
    PROF_HOOK(table, clSVMFree);
}

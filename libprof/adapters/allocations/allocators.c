/* Interposes malloc() and its kin, and counts each call that succeeds. The memory is the next
 * allocator's, untouched, so free() needs no wrapper. */
#include "adapters/preload/next.h"
#include "adapters/preload/recorder.h"

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

/* A thread that has had no zone is recorded only after this many allocations, or bytes. Until then
 * it may still take its name, or set up libprof; and most shells and small tools never get a run.
 */
#define ALLOCATIONS_BEFORE_JOINING 10000
#define BYTES_BEFORE_JOINING (4 << 20)

#define CALLER __builtin_return_address(0)

PROF_HAS_NEXT(malloc);
PROF_HAS_NEXT(calloc);
PROF_HAS_NEXT(realloc);
PROF_HAS_NEXT(aligned_alloc);
PROF_HAS_NEXT(memalign);
PROF_HAS_NEXT(posix_memalign);
PROF_HAS_NEXT(valloc);
PROF_HAS_NEXT(pvalloc);

static PROF_THREAD_LOCAL unsigned uncounted;
static PROF_THREAD_LOCAL size_t uncounted_bytes;

/* Another allocator may make one form out of another, such as calloc() out of malloc(). Only the
 * outer call counts. */
static PROF_THREAD_LOCAL volatile bool is_in_allocator;

static void *join_in_time(void *memory, size_t bytes, const void *caller)
{
    uncounted_bytes += bytes;
    if (++uncounted < ALLOCATIONS_BEFORE_JOINING && uncounted_bytes < BYTES_BEFORE_JOINING)
        return memory;
    uncounted_bytes = uncounted = 0;
    return prof_recorder_join(caller)
               ? prof_recorder()->count_allocation(memory, bytes, caller, join_in_time)
               : memory;
}

static inline void *count_if_made(void *memory, size_t bytes, const void *caller)
{
    const ProfPreloadApi *recorder = prof_recorder();
    if (__builtin_expect(!memory || is_in_allocator || !recorder, 0))
        return memory;
    return recorder->count_allocation(memory, bytes, caller, join_in_time);
}

static inline bool enter(void)
{
    bool was_in = is_in_allocator;
    is_in_allocator = true;
    return was_in;
}

static inline void *leave(bool was_in, void *memory, size_t bytes, const void *caller)
{
    is_in_allocator = was_in;
    return count_if_made(memory, bytes, caller);
}

/* For dlsym(), if it allocates while it looks for the allocator. It copes with a failure. */
static __attribute__((cold)) void *refuse(void)
{
    errno = ENOMEM;
    return NULL;
}

#define ALLOCATE(function, bytes, ...)                                     \
    __extension__({                                                        \
        __typeof__(&(function)) next = PROF_NEXT(function);                \
        bool was_in = enter();                                             \
        leave(was_in, next ? next(__VA_ARGS__) : refuse(), bytes, CALLER); \
    })

/* The other forms are made out of this one, and not the reverse, so it need not enter(). */
PROF_INTERPOSED void *malloc(size_t size)
{
    __typeof__(&malloc) next = PROF_NEXT(malloc);
    void *memory = next ? next(size) : refuse();
    return count_if_made(memory, size, CALLER);
}

PROF_INTERPOSED void *calloc(size_t count, size_t size)
{
    return ALLOCATE(calloc, count * size, count, size);
}

PROF_INTERPOSED void *realloc(void *old, size_t size)
{
    return ALLOCATE(realloc, size, old, size);
}

PROF_INTERPOSED void *aligned_alloc(size_t alignment, size_t size)
{
    return ALLOCATE(aligned_alloc, size, alignment, size);
}

PROF_INTERPOSED void *memalign(size_t alignment, size_t size)
{
    return ALLOCATE(memalign, size, alignment, size);
}

PROF_INTERPOSED void *valloc(size_t size)
{
    return ALLOCATE(valloc, size, size);
}

PROF_INTERPOSED void *pvalloc(size_t size)
{
    return ALLOCATE(pvalloc, size, size);
}

PROF_INTERPOSED int posix_memalign(void **memory, size_t alignment, size_t size)
{
    __typeof__(&posix_memalign) next = PROF_NEXT(posix_memalign);
    bool was_in = enter();
    int error = next ? next(memory, alignment, size) : ENOMEM;
    leave(was_in, error ? NULL : *memory, size, CALLER);
    return error;
}

/* An executable's own malloc() comes before any preload. One that only takes the address has an
 * undefined symbol there. */
static bool host_has_own_allocator(void)
{
    Dl_info found, program;
    struct link_map *module = NULL;
    const ElfW(Sym) *symbol = NULL;
    void *first = dlsym(RTLD_DEFAULT, "malloc");
    return dladdr1(first, &found, (void **)&symbol, RTLD_DL_SYMENT) && symbol &&
           symbol->st_shndx != SHN_UNDEF &&
           dladdr1(first, &program, (void **)&module, RTLD_DL_LINKMAP) && !module->l_prev;
}

static void start_afresh_in_child(void)
{
    uncounted_bytes = uncounted = 0;
}

__attribute__((constructor)) static void set_up(void)
{
    pthread_atfork(NULL, NULL, start_afresh_in_child);
    if (host_has_own_allocator())
        prof_recorder_warn("allocations", "it has a malloc() of its own");
    else
        prof_recorder_connect("allocations");
}

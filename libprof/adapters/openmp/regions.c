/* Interposes the calls that run a parallel region, and those that wait in one. Each thread runs the
 * region's body inside a zone. It then goes through one more barrier, which is timed, since the
 * runtime's own last one cannot be seen from outside. */
#include "adapters/openmp/regions.h"

#include "adapters/openmp/constructs.h"
#include "segment/code-address.h"

#include <alloca.h>
#include <stdarg.h>

typedef ProfOmpWord Word;

typedef struct {
    Word first_word; /* of `data`: libgomp looks there for a region's reductions */
    void *body;
    ProfOmpConstruct construct;
    ProfPath path;
    const void *address;
    Word *data;
    const ProfOmpPlace *place; /* for clang's runtime, as is the count of words in `data` */
    int count;
} Region;

#define OWN __attribute__((tls_model("initial-exec"))) _Thread_local
static OWN const Region *current;
static OWN bool is_waiting; /* one of the runtime's waits may call another */
static OWN ProfPath region_path;

ProfPath prof_omp_region_path(void)
{
    return region_path;
}

bool prof_omp_set_waiting(bool value)
{
    bool before = is_waiting;
    is_waiting = value;
    return before;
}

static Word wait_in(const char *zone, ProfOmpFunction next, const Word *all)
{
    bool was_waiting = prof_omp_set_waiting(true);
    uint64_t token = current && !was_waiting ? prof_adapter()->begin(zone, NULL) : 0;
    Word result = next(all[0], all[1], all[2], all[3], all[4], all[5], all[6], 0, 0, 0, 0, 0);
    if (token)
        prof_adapter()->end(token);
    is_waiting = was_waiting;
    return result;
}

typedef struct {
    const Region *outer;
    ProfPath outer_path;
    bool was_waiting;
    uint64_t token;
} Entry;

static Entry enter(const Region *region)
{
    Entry entry = {current, region_path, prof_omp_set_waiting(false),
                   prof_adapter()->begin_under(region->construct.site, region->path)};
    current = region;
    region_path = prof_adapter()->path();
    return entry;
}

static void leave(const Region *region, Entry entry, Word thread)
{
    if (region->construct.barrier)
        wait_in(PROF_OPENMP_BARRIER, region->construct.barrier,
                (Word[7]){(Word)region->place, thread});
    prof_adapter()->end(entry.token);
    current = entry.outer;
    region_path = entry.outer_path;
    is_waiting = entry.was_waiting;
}

static void run_gcc_body(const Region *region)
{
    Entry entry = enter(region);
    ((void (*)(Word *))region->body)(region->data);
    leave(region, entry, 0);
}

static Word run_gcc_region(const char *symbol, bool has_reductions, void *body, Word *data,
                           const Word *rest)
{
    Region region = {
        .first_word = has_reductions ? *data : 0, .body = body, .address = body, .data = data};
    region.construct = prof_omp_construct_of(
        (ProfOmpCall){symbol, PROF_CONSTRUCT_PARALLEL, body, NULL, "GOMP_barrier", NULL});
    if (region.construct.site) {
        region.path = prof_adapter()->path();
        body = run_gcc_body;
        data = &region.first_word;
    }
    return region.construct.next((Word)body, (Word)data, rest[0], rest[1], rest[2], rest[3],
                                 rest[4], rest[5], 0, 0, 0, 0);
}

#define GCC_REGION(function, has_reductions)                                                      \
    PROF_INTERPOSED Word function(void *body, Word *data, Word a, Word b, Word c, Word d, Word e, \
                                  Word f);                                                        \
    Word function(void *body, Word *data, Word a, Word b, Word c, Word d, Word e, Word f)         \
    {                                                                                             \
        return run_gcc_region(#function, has_reductions, body, data, (Word[]){a, b, c, d, e, f}); \
    }

GCC_REGION(GOMP_parallel, false)
GCC_REGION(GOMP_parallel_reductions, true)
GCC_REGION(GOMP_parallel_sections, false)
GCC_REGION(GOMP_parallel_loop_static, false)
GCC_REGION(GOMP_parallel_loop_dynamic, false)
GCC_REGION(GOMP_parallel_loop_guided, false)
GCC_REGION(GOMP_parallel_loop_runtime, false)
GCC_REGION(GOMP_parallel_loop_nonmonotonic_dynamic, false)
GCC_REGION(GOMP_parallel_loop_nonmonotonic_guided, false)
GCC_REGION(GOMP_parallel_loop_nonmonotonic_runtime, false)
GCC_REGION(GOMP_parallel_loop_maybe_nonmonotonic_runtime, false)

/* clang's body takes each shared variable as an argument, and only its runtime can pass any number
 * of them on. */
static void run_clang_body(const int32_t *thread, const int32_t *number, const Region *region)
{
    int (*invoke)(void *, int, int, int, Word *, void **) = region->construct.invoker;
    Entry entry = region->construct.site ? enter(region) : (Entry){0};
    invoke(region->body, *thread, *number, region->count, region->data, &(void *){NULL});
    if (region->construct.site)
        leave(region, entry, (Word)*thread);
}

PROF_INTERPOSED void __kmpc_fork_call(const ProfOmpPlace *place, int32_t count, void *body, ...);

void __kmpc_fork_call(const ProfOmpPlace *place, int32_t count, void *body, ...)
{
    /* With no shared variable this may be a tail call, whose return address would mislead. */
    Region region = {.body = body,
                     .address = count > 0 ? (char *)__builtin_return_address(0) - 1 : body,
                     .data = alloca(((size_t)count + 1) * sizeof(Word)),
                     .place = place,
                     .count = count};
    va_list shared;
    va_start(shared, body);
    for (int i = 0; i < count; i++)
        region.data[i] = va_arg(shared, Word);
    va_end(shared);
    region.construct = prof_omp_construct_of(
        (ProfOmpCall){"__kmpc_fork_call", PROF_CONSTRUCT_PARALLEL, region.address, place,
                      "__kmpc_barrier", "__kmp_invoke_microtask"});
    region.path = region.construct.site ? prof_adapter()->path() : 0;
    ((void (*)(const void *, int32_t, void *, ...))(void *)region.construct.next)(
        place, 1, run_clang_body, &region);
}

static Word run_wait(const char *symbol, const char *zone, const Word *arguments,
                     const void *caller)
{
    /* A body that ends with a wait may jump to it, and so seems to call from this library. */
    extern __attribute__((visibility("hidden"))) const char __ehdr_start[], __etext[];
    bool is_own =
        (uintptr_t)caller >= (uintptr_t)__ehdr_start && (uintptr_t)caller < (uintptr_t)__etext;
    ProfOmpCall call = {.symbol = symbol, .address = current && is_own ? current->address : caller};
    return wait_in(zone, prof_omp_construct_of(call).next, arguments);
}

#define WAIT(function, zone)                                                               \
    PROF_INTERPOSED Word function(Word a, Word b, Word c, Word d, Word e, Word f, Word g); \
    Word function(Word a, Word b, Word c, Word d, Word e, Word f, Word g)                  \
    {                                                                                      \
        return run_wait(#function, zone, (Word[]){a, b, c, d, e, f, g},                    \
                        __builtin_return_address(0));                                      \
    }

WAIT(GOMP_barrier, PROF_OPENMP_BARRIER)
WAIT(GOMP_barrier_cancel, PROF_OPENMP_BARRIER)
WAIT(GOMP_loop_end, PROF_OPENMP_BARRIER)
WAIT(GOMP_loop_end_cancel, PROF_OPENMP_BARRIER)
WAIT(GOMP_sections_end, PROF_OPENMP_BARRIER)
WAIT(GOMP_sections_end_cancel, PROF_OPENMP_BARRIER)
WAIT(GOMP_single_copy_start, PROF_OPENMP_BARRIER)
WAIT(GOMP_single_copy_end, PROF_OPENMP_BARRIER)
WAIT(__kmpc_barrier, PROF_OPENMP_BARRIER)
WAIT(__kmpc_cancel_barrier, PROF_OPENMP_BARRIER)
WAIT(__kmpc_copyprivate, PROF_OPENMP_BARRIER)
WAIT(__kmpc_reduce, PROF_OPENMP_REDUCTION)
WAIT(__kmpc_reduce_nowait, PROF_OPENMP_REDUCTION)
WAIT(__kmpc_end_reduce, PROF_OPENMP_REDUCTION)
WAIT(GOMP_taskwait, "omp taskwait")
WAIT(GOMP_taskgroup_end, "omp taskwait")
WAIT(__kmpc_omp_taskwait, "omp taskwait")
WAIT(__kmpc_end_taskgroup, "omp taskwait")

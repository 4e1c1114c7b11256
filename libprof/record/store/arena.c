#include "record/store/arena.h"

#include "base/atomics.h"
#include "base/tsan.h"
#include "record/store/lock.h"
#include "record/store/segment-file.h"
#include "record/store/settings.h"
#include "record/store/warn.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

/* A multiple of every page size, so that private memory can take over where the file ends. */
#define GROWTH_UNIT (UINT32_C(64) << 10)

char *prof_arena_base;
static uint32_t capacity;
/* How many bytes have the file, or writable private memory, behind them. */
static uint32_t backed;
static uint32_t used;
static bool is_private; /* memory from `backed` on is not in the file */

static uint64_t round_up(uint64_t value, uint32_t unit)
{
    return (value + unit - 1) & ~(uint64_t)(unit - 1);
}

static char *map_private(char *where, uint32_t size, int protection)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (where ? MAP_FIXED : 0);
    char *memory = mmap(where, size, protection, flags, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static bool warn_of_no_memory(void)
{
    prof_warn_once(errno, "cannot map memory: %s. Nothing is recorded", prof_error_text(errno));
    return false;
}

/* Memory is made writable a piece at a time, since writable private memory counts against the
 * host's limits. */
static bool make_writable(uint32_t from, uint32_t to)
{
    return mprotect(prof_arena_base + from, to - from, PROT_READ | PROT_WRITE) == 0;
}

bool prof_arena_open(const char *file_name)
{
    capacity = prof_settings.memory & ~(GROWTH_UNIT - 1);
    /* PROT_NONE, or a host that has called mlockall() would fault it all in. */
    while (!(prof_arena_base = map_private(NULL, capacity, PROT_NONE))) {
        /* Address space is short: leave most of what there is to the host. */
        capacity = capacity / 16 & ~(GROWTH_UNIT - 1);
        if (capacity == 0)
            return warn_of_no_memory();
    }
    is_private = !file_name || !prof_file_create(prof_arena_base, capacity, GROWTH_UNIT, file_name);
    if (is_private && !make_writable(0, GROWTH_UNIT))
        return warn_of_no_memory();
    prof_hide_from_tsan(prof_arena_base, capacity);
    backed = GROWTH_UNIT;
    used = sizeof(ProfSegHeader);
    prof_header()->capacity = capacity;
    return true;
}

static bool grow_to(uint32_t size)
{
    if (!is_private) {
        if (prof_file_grow(backed, size, prof_load(prof_header()->exit_ticks) == 0))
            return true;
        prof_store(prof_header()->incomplete, 1);
        is_private = true;
        if (!map_private(prof_arena_base + backed, capacity - backed, PROT_NONE))
            return false;
    }
    return make_writable(backed, size);
}

static void ensure_backed(uint64_t end)
{
    prof_lock();
    if (end > backed && end <= capacity) {
        uint64_t wanted = round_up(end + backed / 8, GROWTH_UNIT);
        uint32_t size = wanted < capacity ? (uint32_t)wanted : capacity;
        if (grow_to(size))
            prof_publish(backed, size);
        else
            prof_store(capacity, backed);
    }
    prof_unlock();
}

void *prof_arena_alloc(size_t size, uint32_t alignment)
{
    uint32_t seen = prof_load(used);
    for (;;) {
        uint64_t start = round_up(seen, alignment), end = start + size;
        if (end > prof_load(capacity))
            return NULL;
        if (end > prof_acquire(backed))
            ensure_backed(end);
        else if (prof_swap_if(used, seen, (uint32_t)end))
            return prof_at((ProfRef)start);
    }
}

ProfArenaCopy prof_arena_copy(void)
{
    uint32_t size = prof_arena_size();
    char *bytes = map_private(NULL, size, PROT_READ | PROT_WRITE);
    return (ProfArenaCopy){bytes ? memcpy(bytes, prof_arena_base, size) : NULL, size};
}

void prof_arena_adopt_copy(ProfArenaCopy copy)
{
    map_private(prof_arena_base, prof_header()->capacity, PROT_NONE);
    mremap(copy.bytes, copy.size, copy.size, MREMAP_MAYMOVE | MREMAP_FIXED, prof_arena_base);
    make_writable(copy.size, backed); /* what other threads have added since the copy */
    is_private = true;
}

uint32_t prof_arena_size(void)
{
    return prof_acquire(backed);
}

uint32_t prof_arena_used(void)
{
    return prof_load(used);
}

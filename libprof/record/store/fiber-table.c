#include "record/store/fiber-table.h"

#include "base/atomics.h"
#include "base/hash.h"
#include "record/store/arena.h"

#define SMALLEST_RECORD 128
#define SIZE_CLASSES 12 /* each twice the one before; the last holds 512 calls with notes */
#define SEGMENT_BYTES_PER_CHAIN 8192
#define MAX_TREES 256

/* Cells are never unlinked, which is what lets threads share a chain without a lock. */
typedef struct {
    const void *fiber; /* NULL while the cell is free */
    ProfRef record, next;
} Cell;

static ProfRef *chains;
static uint32_t tree_count;

/* The low half is the first free record. The high half counts changes, so that a swap fails if that
 * record has been taken and put back meanwhile. */
static uint64_t free_lists[SIZE_CLASSES];

void prof_fiber_table_reset(void)
{
    chains = NULL;
    tree_count = 0;
    for (int i = 0; i < SIZE_CLASSES; i++)
        free_lists[i] = 0;
}

bool prof_fiber_table_reserve_tree(void)
{
    return prof_load(tree_count) < MAX_TREES && prof_add(tree_count, 1) <= MAX_TREES;
}

static ProfRef *chain_of(const void *fiber, bool may_allocate)
{
    uint32_t count = prof_header()->capacity / SEGMENT_BYTES_PER_CHAIN;
    ProfRef *all = prof_acquire(chains);
    if (!all && may_allocate) {
        ProfRef *fresh = prof_arena_alloc(count * sizeof *fresh, PROF_CACHE_LINE);
        all = prof_swap_if(chains, all, fresh) ? fresh : all;
    }
    return all ? &all[prof_hash_pointer(fiber) % count] : NULL;
}

static Cell *cell_at(ProfRef ref)
{
    return ref ? prof_at(ref) : NULL;
}

static Cell *claim_cell(const void *fiber)
{
    ProfRef *chain = chain_of(fiber, true);
    if (!chain)
        return NULL;
    for (Cell *cell = cell_at(prof_acquire(*chain)); cell; cell = cell_at(cell->next)) {
        const void *none = NULL;
        if (!prof_load(cell->fiber) && prof_swap_if(cell->fiber, none, fiber))
            return cell;
    }
    Cell *cell = prof_arena_alloc(sizeof *cell, _Alignof(Cell));
    if (cell) {
        *cell = (Cell){.fiber = fiber, .next = prof_load(*chain)};
        while (!prof_swap_if(*chain, cell->next, prof_ref_of(cell)))
            continue;
    }
    return cell;
}

static uint64_t with_first(uint64_t list, ProfRef first)
{
    return ((list >> 32) + 1) << 32 | first;
}

static ProfSegFiber *obtain_record(unsigned size_class)
{
    for (uint64_t list = prof_acquire(free_lists[size_class]); (ProfRef)list;) {
        ProfSegFiber *record = prof_at((ProfRef)list);
        if (prof_swap_if(free_lists[size_class], list,
                         with_first(list, prof_load(record->next_free))))
            return record;
    }
    ProfSegFiber *record = prof_arena_alloc((size_t)SMALLEST_RECORD << size_class, PROF_CACHE_LINE);
    if (record) {
        record->size_class = size_class;
        record->next = prof_load(prof_header()->first_fiber);
        while (!prof_swap_if(prof_header()->first_fiber, record->next, prof_ref_of(record)))
            continue;
    }
    return record;
}

ProfSegFiber *prof_fiber_table_allocate(size_t size)
{
    unsigned size_class = 0;
    while ((size_t)SMALLEST_RECORD << size_class < sizeof(ProfSegFiber) + size)
        size_class++;
    return size_class < SIZE_CLASSES ? obtain_record(size_class) : NULL;
}

bool prof_fiber_table_put(const void *fiber, ProfSegFiber *record)
{
    Cell *cell = claim_cell(fiber);
    if (cell)
        prof_publish(cell->record, prof_ref_of(record));
    return cell != NULL;
}

static Cell *find_cell(const void *fiber)
{
    const ProfRef *chain = chain_of(fiber, false);
    Cell *cell = chain ? cell_at(prof_acquire(*chain)) : NULL;
    while (cell && prof_acquire(cell->fiber) != fiber)
        cell = cell_at(cell->next);
    return cell;
}

bool prof_fiber_table_has(const void *fiber)
{
    return find_cell(fiber) != NULL;
}

ProfSegFiber *prof_fiber_table_take(const void *fiber)
{
    Cell *cell = find_cell(fiber);
    /* If the program runs one fiber on two threads at once, only one gets the record. */
    ProfRef record = cell ? prof_exchange(cell->record, 0) : 0;
    if (record)
        prof_publish(cell->fiber, NULL);
    return record ? prof_at(record) : NULL;
}

void prof_fiber_table_free(ProfSegFiber *record)
{
    prof_store(record->call_count, 0);
    uint64_t *first = &free_lists[record->size_class], list = prof_load(*first);
    do
        prof_store(record->next_free, (ProfRef)list);
    while (!prof_swap_if(*first, list, with_first(list, prof_ref_of(record))));
}

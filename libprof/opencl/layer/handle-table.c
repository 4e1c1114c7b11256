#include "opencl/layer/handle-table.h"

#include "base/atomics.h"
#include "base/hash.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#define CHAINS 1024
#define MAX_ENTRIES 8192
#define CACHED_SIZE 40

typedef struct Entry {
    const void *handle;
    struct Entry *next;
    TAILQ_ENTRY(Entry) by_age;
    bool was_used; /* since it was last the oldest */
    size_t size;
    char info[];
} Entry;

typedef struct {
    TAILQ_HEAD(, Entry) by_age;
    size_t count;
    Entry *chains[CHAINS];
} Table;

/* Never held across a call to the driver. An error-checking mutex, so that exit handlers that run
 * from a signal handler do not deadlock. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static Table tables[PROF_HANDLES_KIND_COUNT];

/* A thread mostly asks about the same queue and kernel again, which then needs no lock. */
typedef struct {
    const void *handle;
    uint64_t changes;
    size_t size;
    char info[CACHED_SIZE];
} LastLookup;

static _Thread_local LastLookup last_lookups[PROF_HANDLES_KIND_COUNT];

/* Counts each table's changes, so that a thread knows when its last lookup is stale. Relaxed is
 * enough: a thread that has been given a handle has also seen its creation. */
static uint64_t changes[PROF_HANDLES_KIND_COUNT];

static Entry **link_to(Table *table, const void *handle)
{
    Entry **link = &table->chains[prof_hash_pointer(handle) % CHAINS];
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

static void drop(Table *table, const void *handle)
{
    Entry **link = link_to(table, handle), *entry = *link;
    if (!entry)
        return;
    *link = entry->next;
    TAILQ_REMOVE(&table->by_age, entry, by_age);
    table->count--;
    free(entry);
}

static void drop_least_used(Table *table)
{
    Entry *oldest;
    while ((oldest = TAILQ_FIRST(&table->by_age))->was_used) {
        oldest->was_used = false;
        TAILQ_REMOVE(&table->by_age, oldest, by_age);
        TAILQ_INSERT_TAIL(&table->by_age, oldest, by_age);
    }
    drop(table, oldest->handle);
}

void prof_handle_table_put(ProfHandleKind kind, const void *handle, const void *info, size_t size)
{
    if (pthread_mutex_lock(&lock) != 0)
        return;
    Table *table = &tables[kind];
    prof_increase(changes[kind], 1);
    drop(table, handle);
    if (table->count == MAX_ENTRIES)
        drop_least_used(table);
    Entry *entry = malloc(sizeof *entry + size);
    if (entry) {
        *entry = (Entry){.handle = handle, .size = size};
        memcpy(entry->info, info, size);
        *link_to(table, handle) = entry;
        if (table->count++ == 0)
            TAILQ_INIT(&table->by_age);
        TAILQ_INSERT_TAIL(&table->by_age, entry, by_age);
    }
    pthread_mutex_unlock(&lock);
}

void prof_handle_table_drop(ProfHandleKind kind, const void *handle)
{
    if (pthread_mutex_lock(&lock) != 0)
        return;
    prof_increase(changes[kind], 1);
    drop(&tables[kind], handle);
    pthread_mutex_unlock(&lock);
}

bool prof_handle_table_get(ProfHandleKind kind, const void *handle, void *info, size_t size)
{
    LastLookup *last = &last_lookups[kind];
    if (last->handle == handle && last->size == size && last->changes == prof_load(changes[kind])) {
        memcpy(info, last->info, size);
        return true;
    }
    if (pthread_mutex_lock(&lock) != 0)
        return false;
    Entry *entry = *link_to(&tables[kind], handle);
    if (entry) {
        entry->was_used = true;
        memcpy(info, entry->info, size < entry->size ? size : entry->size);
    }
    if (entry && size <= CACHED_SIZE && size <= entry->size) {
        *last = (LastLookup){.handle = handle, .changes = changes[kind], .size = size};
        memcpy(last->info, info, size);
    }
    pthread_mutex_unlock(&lock);
    return entry != NULL;
}

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void after_fork_in_parent(void)
{
    pthread_mutex_unlock(&lock);
}

static void after_fork_in_child(void)
{
    lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    memset(&tables[PROF_HANDLES_KERNELS], 0, sizeof *tables);
    changes[PROF_HANDLES_KERNELS]++;
}

void prof_handle_table_watch_forks(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}

#include "snapshot/model/path-table.h"

#include "base/atomics.h"
#include "base/hash.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_CAPACITY 32

typedef struct {
    ProfPathKey key;
    uint32_t hash;
    bool owns_name; /* later paths of that name point to the same copy */
} Path;

/* Both indexes are hash tables of path numbers, with linear probing and twice `capacity` slots. */
struct ProfPathTable {
    uint32_t references;
    pthread_mutex_t mutex;
    Path *paths; /* path number n is at n - 1 */
    uint32_t count, capacity;
    uint32_t *by_key;
    uint32_t *by_name; /* of the paths that own their names */
    size_t name_bytes;
};

ProfPathTable *prof_path_table_new(void)
{
    ProfPathTable *table = malloc(sizeof *table);
    if (table)
        *table = (ProfPathTable){.references = 1, .mutex = PTHREAD_MUTEX_INITIALIZER};
    return table;
}

ProfPathTable *prof_path_table_ref(ProfPathTable *table)
{
    prof_add(table->references, 1);
    return table;
}

void prof_path_table_unref(ProfPathTable *table)
{
    if (!table || !prof_drop_reference(table->references))
        return;
    for (uint32_t i = 0; i < table->count; i++)
        if (table->paths[i].owns_name)
            free((char *)table->paths[i].key.name);
    free(table->paths);
    free(table->by_key);
    pthread_mutex_destroy(&table->mutex);
    free(table);
}

static uint32_t hash_key(const ProfPathKey *key)
{
    return prof_hash_pair(key->parent, prof_hash_text(key->name) + key->ordinal);
}

static bool is_same_key(const ProfPathKey *a, const ProfPathKey *b)
{
    return a->parent == b->parent && a->kind == b->kind && a->ordinal == b->ordinal &&
           strcmp(a->name, b->name) == 0;
}

/* These two return the slot that has the path's number, or else the empty one that it would get. */
static uint32_t *key_slot(const ProfPathTable *table, const ProfPathKey *key, uint32_t hash)
{
    for (uint32_t at = hash;; at++) {
        uint32_t *slot = &table->by_key[at & (2 * table->capacity - 1)];
        const Path *path = *slot ? &table->paths[*slot - 1] : NULL;
        if (!path || (path->hash == hash && is_same_key(&path->key, key)))
            return slot;
    }
}

static uint32_t *name_slot(const ProfPathTable *table, const char *name)
{
    for (uint32_t at = prof_hash_pair(0, prof_hash_text(name));; at++) {
        uint32_t *slot = &table->by_name[at & (2 * table->capacity - 1)];
        if (!*slot || strcmp(table->paths[*slot - 1].key.name, name) == 0)
            return slot;
    }
}

static bool grow(ProfPathTable *table)
{
    size_t capacity = table->capacity ? 2 * (size_t)table->capacity : FIRST_CAPACITY;
    Path *paths = capacity < INT32_MAX ? reallocarray(table->paths, capacity, sizeof *paths) : NULL;
    if (!paths)
        return false;
    table->paths = paths;
    uint32_t *slots = calloc(4 * capacity, sizeof *slots);
    if (!slots)
        return false;
    free(table->by_key);
    table->by_key = slots;
    table->by_name = slots + 2 * capacity;
    table->capacity = (uint32_t)capacity;
    for (uint32_t i = 0; i < table->count; i++) {
        *key_slot(table, &paths[i].key, paths[i].hash) = i + 1;
        if (paths[i].owns_name)
            *name_slot(table, paths[i].key.name) = i + 1;
    }
    return true;
}

static uint32_t find_or_add(ProfPathTable *table, const ProfPathKey *key)
{
    if (table->count == table->capacity && !grow(table))
        return 0;
    Path path = {*key, hash_key(key), false};
    uint32_t *slot = key_slot(table, key, path.hash);
    if (*slot)
        return *slot;

    uint32_t *same_name = name_slot(table, key->name);
    path.owns_name = !*same_name;
    path.key.name = path.owns_name ? strdup(key->name) : table->paths[*same_name - 1].key.name;
    if (!path.key.name)
        return 0;
    table->paths[table->count++] = path;
    table->name_bytes += strlen(key->name);
    if (path.owns_name)
        *same_name = table->count;
    return *slot = table->count;
}

uint32_t prof_path_table_find(ProfPathTable *table, const ProfPathKey *key)
{
    pthread_mutex_lock(&table->mutex);
    uint32_t number = table->count > 0 ? *key_slot(table, key, hash_key(key)) : 0;
    pthread_mutex_unlock(&table->mutex);
    return number;
}

uint32_t prof_path_table_obtain(ProfPathTable *table, ProfPathKey *key, uint32_t guess)
{
    pthread_mutex_lock(&table->mutex);
    bool is_guessed = guess - 1 < table->count && is_same_key(&table->paths[guess - 1].key, key);
    uint32_t number = is_guessed ? guess : find_or_add(table, key);
    if (number)
        key->name = table->paths[number - 1].key.name;
    pthread_mutex_unlock(&table->mutex);
    return number;
}

size_t prof_path_table_measure(ProfPathTable *table, size_t bytes_per_path)
{
    pthread_mutex_lock(&table->mutex);
    size_t bytes = table->name_bytes + table->count * bytes_per_path;
    pthread_mutex_unlock(&table->mutex);
    return bytes;
}

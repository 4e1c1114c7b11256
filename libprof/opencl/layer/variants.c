#include "opencl/layer/variants.h"

#include "base/atomics.h"
#include "base/hash.h"
#include "record/plugin/device-api.h"

#include <pthread.h>

#define ASSURED_VARIANTS 32

/* A variant's series are made later, and grow with the range of its times. So each is reckoned at
 * a generous size. One function gets a quarter of the memory, and all together half. */
#define BYTES_PER_VARIANT 8192

#define FIRST_PLACES 32

/* A variant's entry has its text. A function has an entry too. */
typedef struct {
    uint64_t key; /* 0 while it is free; published last */
    ProfRef text; /* of a function: "(other)" once it is full */
    uint32_t variant_count;
} Entry;

/* Open addressing, at most half full. In the segment, so that PROF_MEMORY covers it. One that has
 * been outgrown stays valid for the threads that are still looking in it. */
typedef struct {
    uint32_t places, used;
    Entry entries[];
} Table;

static pthread_mutex_t add_lock = PTHREAD_MUTEX_INITIALIZER;
static Table *table;
static size_t unassured_count;

void prof_variants_forget(void)
{
    add_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    table = NULL;
    unassured_count = 0;
}

/* A function's is even, and a variant's odd. Neither is 0. */
static uint64_t function_key(const ProfVariantKey *key)
{
    return (prof_hash_word((uintptr_t)key->device, (uint64_t)key->function << 32) | 2) &
           ~UINT64_C(1);
}

static uint64_t variant_key(const ProfVariantKey *key)
{
    return prof_hash_word(key->hash, function_key(key)) | 1;
}

/* The key's entry, or else the free one where it belongs. */
static Entry *place_of(Table *in, uint64_t key)
{
    for (uint32_t place = prof_hash_to_bits(key, 32);; place++) {
        Entry *entry = &in->entries[place & (in->places - 1)];
        uint64_t found = prof_acquire(entry->key);
        if (found == key || !found)
            return entry;
    }
}

static Entry *find(uint64_t key)
{
    Table *current = prof_acquire(table);
    Entry *entry = current ? place_of(current, key) : NULL;
    return entry && prof_acquire(entry->key) == key ? entry : NULL;
}

ProfRef prof_variant_find(const ProfVariantKey *key)
{
    const Entry *entry = find(variant_key(key));
    if (entry)
        return entry->text;
    const Entry *function = find(function_key(key));
    ProfRef other = function ? prof_acquire(function->text) : 0;
    /* The variant may have been the last to be added, since we looked. */
    if (other && (entry = find(variant_key(key))))
        return entry->text;
    if (other)
        prof_private_count_loss(PROF_LOSS_DEVICE_VARIANTS, key->function);
    return other;
}

/* For a function and a variant. */
static bool make_room(void)
{
    if (table && table->used + 2 <= table->places / 2)
        return true;
    uint32_t places = table ? 4 * table->places : FIRST_PLACES;
    Table *larger = prof_private_allocate(sizeof *larger + places * sizeof(Entry));
    if (!larger)
        return false;
    *larger = (Table){places, table ? table->used : 0};
    for (uint32_t i = 0; table && i < table->places; i++)
        if (table->entries[i].key)
            *place_of(larger, table->entries[i].key) = table->entries[i];
    prof_publish(table, larger);
    return true;
}

static Entry *insert(uint64_t key, ProfRef text)
{
    Entry *entry = place_of(table, key);
    entry->text = text;
    prof_publish(entry->key, key);
    table->used++;
    return entry;
}

static bool is_full(const Entry *function)
{
    size_t capacity, used = prof_private_measure_memory(&capacity);
    size_t most = capacity / BYTES_PER_VARIANT;
    return function->variant_count >= ASSURED_VARIANTS &&
           (function->variant_count >= most / 4 || unassured_count >= most / 2 ||
            used >= capacity / 2);
}

static ProfRef add_locked(const ProfVariantKey *key, const char *text, const char *description)
{
    bool has_room = make_room();
    Entry *function = find(function_key(key));
    if (!function && !has_room)
        return 0;
    function = function ? function : insert(function_key(key), 0);
    ProfRef variant =
        has_room && !is_full(function) ? prof_private_add_variant(text, description) : 0;
    if (!variant) {
        prof_publish(function->text, prof_private_name(PROF_OTHER));
        return prof_variant_find(key);
    }
    unassured_count += function->variant_count++ >= ASSURED_VARIANTS;
    return insert(variant_key(key), variant)->text;
}

ProfRef prof_variant_add(const ProfVariantKey *key, const char *text, const char *description)
{
    pthread_mutex_lock(&add_lock);
    ProfRef variant = prof_variant_find(key);
    if (!variant)
        variant = add_locked(key, text, description);
    pthread_mutex_unlock(&add_lock);
    return variant;
}

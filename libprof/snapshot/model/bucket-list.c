#include "snapshot/model/bucket-list.h"

#include "base/atomics.h"

#include <stdlib.h>
#include <string.h>

/* Bits are read and written a whole word at a time, which can reach past the end of the data. */
#define PADDING sizeof(uint64_t)
#define GROUP_HEADER_BYTES 6
#define MAX_BLOCK_BYTES 65536

static ProfBucketList *allocate(size_t length, size_t size, ProfBucketForm form)
{
    ProfBucketList *list = size <= UINT32_MAX ? malloc(sizeof *list + size + PADDING) : NULL;
    if (list)
        *list = (ProfBucketList){
            .references = 1, .length = (uint32_t)length, .size = (uint32_t)size, .form = form};
    return list;
}

static ProfBucketList *allocate_packed(size_t length, size_t size, ProfBucketPool *pool)
{
    size_t bytes = (sizeof(ProfBucketList) + size + 7) / 8 * 8;
    if (!pool || bytes > MAX_BLOCK_BYTES / 8)
        return allocate(length, size, PROF_BUCKETS_PACKED);
    if (!pool->block || pool->used + bytes > pool->block->size) {
        size_t room = 2 * bytes + (pool->block ? 2 * pool->block->size : 0);
        prof_bucket_pool_clear(pool);
        pool->block =
            allocate(0, room < MAX_BLOCK_BYTES ? room : MAX_BLOCK_BYTES, PROF_BUCKETS_PLAIN);
        if (!pool->block)
            return NULL;
    }
    ProfBucketList *list = (ProfBucketList *)(pool->block->data + pool->used / 8);
    *list = (ProfBucketList){.length = (uint32_t)length,
                             .size = (uint32_t)size,
                             .form = PROF_BUCKETS_PACKED,
                             .offset = (uint16_t)((sizeof *list + pool->used) / 8)};
    pool->used += bytes;
    return prof_bucket_list_ref(list);
}

void prof_bucket_pool_clear(ProfBucketPool *pool)
{
    prof_bucket_list_unref(pool->block);
    *pool = (ProfBucketPool){0};
}

/* A count is read with one word-sized load from its first byte, so counts of more than 56 bits are
 * stored as 8 whole bytes. */
static unsigned count_bits_of(const ProfBucketGroup *group)
{
    uint64_t all = 1;
#pragma GCC unroll 32
    for (size_t i = 0; i < PROF_GROUP_COLUMNS; i++)
        all |= group->counts[i];
    return all >> 56 ? 64 : 64 - (unsigned)__builtin_clzll(all);
}

static void store_word(uint8_t *at, uint64_t word)
{
    word = htole64(word);
    memcpy(at, &word, sizeof word);
}

/* Returns where the next group goes. */
static uint8_t *pack_group(uint8_t *at, const ProfBucketGroup *group)
{
    uint64_t count_bits = count_bits_of(group), word = 0, filled = 0;
    store_word(at, group->used | (group->row | group->number << 6 | (count_bits - 1) << 10) << 32);
    at += GROUP_HEADER_BYTES;
    for (uint32_t left = group->used; left; left &= left - 1) {
        word |= group->counts[__builtin_ctz(left)] << filled;
        store_word(at, word);
        filled += count_bits;
        at += filled / 8;
        word = filled == 64 ? 0 : word >> (filled / 8 * 8);
        filled %= 8;
    }
    return at + (filled > 0);
}

ProfBucketList *prof_bucket_list_new_from_groups(const ProfBucketGroup *groups, size_t length,
                                                 ProfBucketPool *pool)
{
    size_t buckets = 0, size = 0;
    for (size_t i = 0; i < length; i++) {
        size_t used = (size_t)__builtin_popcount(groups[i].used);
        buckets += used;
        size += GROUP_HEADER_BYTES + (used * count_bits_of(&groups[i]) + 7) / 8;
    }
    ProfBucketList *list = length > 0 ? allocate_packed(buckets, size, pool) : NULL;
    if (!list)
        return NULL;
    uint8_t *at = (uint8_t *)list->data;
    for (size_t i = 0; i < length; i++)
        at = pack_group(at, &groups[i]);
    store_word(at, 0);
    return list;
}

/* Returns how many groups the buckets make, or 0 if one is not on the grid. With NULL for `groups`
 * it only counts. */
static size_t make_groups(ProfBucketGroup *groups, const ProfBucket *buckets, size_t length)
{
    size_t count = 0, last_key = SIZE_MAX;
    for (const ProfBucket *bucket = buckets; bucket < buckets + length; bucket++) {
        uint64_t width = bucket->high - bucket->low + 1;
        size_t row = width ? (size_t)__builtin_ctzll(width) : 0;
        uint64_t column = bucket->low >> row, number = column / PROF_GROUP_COLUMNS;
        if (width != UINT64_C(1) << row || column << row != bucket->low ||
            number >= PROF_GROUPS_PER_ROW || (bucket > buckets && bucket[-1].high >= bucket->low))
            return 0;
        size_t key = row * PROF_GROUPS_PER_ROW + number;
        if (key != last_key && groups)
            groups[count] = (ProfBucketGroup){.row = (uint8_t)row, .number = (uint8_t)number};
        count += key != last_key;
        last_key = key;
        if (groups) {
            groups[count - 1].used |= UINT32_C(1) << column % PROF_GROUP_COLUMNS;
            groups[count - 1].counts[column % PROF_GROUP_COLUMNS] = bucket->count;
        }
    }
    return count;
}

ProfBucketList *prof_bucket_list_new(const ProfBucket *buckets, size_t length)
{
    if (length == 0)
        return NULL;
    size_t count = make_groups(NULL, buckets, length);
    if (count == 0) {
        ProfBucketList *plain = allocate(length, length * sizeof *buckets, PROF_BUCKETS_PLAIN);
        if (plain)
            memcpy(plain->data, buckets, plain->size);
        return plain;
    }
    ProfBucketGroup *groups = calloc(count, sizeof *groups);
    ProfBucketList *list =
        groups
            ? prof_bucket_list_new_from_groups(groups, make_groups(groups, buckets, length), NULL)
            : NULL;
    free(groups);
    return list;
}

ProfBucketList *prof_bucket_list_copy(const ProfBucketList *list, ProfBucketPool *pool)
{
    if (!list)
        return NULL;
    ProfBucketList *copy = list->form == PROF_BUCKETS_PACKED
                               ? allocate_packed(list->length, list->size, pool)
                               : allocate(list->length, list->size, list->form);
    if (copy) {
        memcpy(copy->data, list->data, list->size);
        store_word((uint8_t *)copy->data + list->size, 0);
    }
    return copy;
}

static ProfBucketList *allocation_of(ProfBucketList *list)
{
    return (ProfBucketList *)((uint64_t *)list - list->offset);
}

ProfBucketList *prof_bucket_list_ref(ProfBucketList *list)
{
    if (list)
        prof_add(allocation_of(list)->references, 1);
    return list;
}

void prof_bucket_list_unref(ProfBucketList *list)
{
    ProfBucketList *allocation = list ? allocation_of(list) : NULL;
    if (allocation && prof_drop_reference(allocation->references))
        free(allocation);
}

uint64_t prof_bucket_list_sum(const ProfBucketList *list)
{
    uint64_t sum = 0;
    PROF_FOR_EACH_BUCKET (each, list)
        sum += each.bucket.count;
    return sum;
}

ProfBucket prof_bucket_list_get(const ProfBucketList *list, size_t index)
{
    ProfBucketIter iter = prof_bucket_iter(list);
    for (size_t i = 0; i <= index; i++)
        prof_bucket_iter_next(&iter);
    return iter.bucket;
}

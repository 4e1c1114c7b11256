/* The non-empty buckets of one histogram, in ascending order. NULL is the empty list.
 *
 * Histograms are most of a large profile. So a list starts packed, at about three bytes a bucket,
 * and is shared by reference. It becomes a plain array only when another list is added to it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t low, high; /* both included */
    uint64_t count;
} ProfBucket;

/* The bucket at a row and column of the grid in segment/buckets.h. */
static inline ProfBucket prof_bucket_at(size_t row, uint64_t column, uint64_t count)
{
    return (ProfBucket){column << row, ((column + 1) << row) - 1, count};
}

typedef struct {
    uint32_t references, length;
    bool is_packed;
    ProfBucket buckets[]; /* or, if it is packed, the bytes that prof_bucket_iter_next() reads */
} ProfBucketList;

/* Returns (transfer full) a packed copy; NULL if `length` is 0 or memory ran out. */
ProfBucketList *prof_bucket_list_new(const ProfBucket *buckets, size_t length);
ProfBucketList *prof_bucket_list_ref(ProfBucketList *list);
void prof_bucket_list_unref(ProfBucketList *list);

/* Adds `from` to `*into`, which it may replace. Buckets that overlap become one. False if memory
 * ran out. */
bool prof_bucket_list_add(ProfBucketList **into, ProfBucketList *from);

static inline size_t prof_bucket_list_length(const ProfBucketList *list)
{
    return list ? list->length : 0;
}

/* How many calls the buckets hold. */
uint64_t prof_bucket_list_sum(const ProfBucketList *list);

/* Takes time in proportion to `index`, which must be less than the length. */
ProfBucket prof_bucket_list_get(const ProfBucketList *list, size_t index);

typedef struct {
    ProfBucket bucket; /* the current one */
    const uint8_t *next;
    uint32_t left;
    bool is_packed;
} ProfBucketIter;

static inline ProfBucketIter prof_bucket_iter(const ProfBucketList *list)
{
    return list ? (ProfBucketIter){{0},
                                   (const uint8_t *)list->buckets,
                                   list->length,
                                   list->is_packed}
                : (ProfBucketIter){0};
}

static inline uint64_t prof_bucket_iter_read_varint(ProfBucketIter *iter)
{
    uint64_t number = *iter->next & 0x7F;
    for (unsigned shift = 7; *iter->next++ & 0x80; shift += 7)
        number |= (uint64_t)(*iter->next & 0x7F) << shift;
    return number;
}

/* Moves to the next bucket, or at first to the first. False if there is none.
 *
 * A packed bucket begins with how many widths it lies past the one before, if both are equally
 * wide. Otherwise it begins with 0, the distance between their lows, and its width less 1. Its
 * count follows. */
static inline bool prof_bucket_iter_next(ProfBucketIter *iter)
{
    if (iter->left == 0)
        return false;
    iter->left--;
    ProfBucket *bucket = &iter->bucket;
    if (!iter->is_packed) {
        *bucket = *(const ProfBucket *)iter->next;
        iter->next += sizeof *bucket;
        return true;
    }
    uint64_t reach = bucket->high - bucket->low, widths = prof_bucket_iter_read_varint(iter);
    bucket->low += widths ? widths * (reach + 1) : prof_bucket_iter_read_varint(iter);
    bucket->high = bucket->low + (widths ? reach : prof_bucket_iter_read_varint(iter));
    bucket->count = prof_bucket_iter_read_varint(iter);
    return true;
}

#define PROF_FOR_EACH_BUCKET(iter, list) \
    for (ProfBucketIter(iter) = prof_bucket_iter(list); prof_bucket_iter_next(&(iter));)

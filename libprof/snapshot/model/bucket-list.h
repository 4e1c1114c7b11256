/* The non-empty buckets of one histogram, in ascending order. NULL is the empty list.
 *
 * Histograms are most of a large profile. So a list is packed, at about a byte for each bucket, and
 * is shared by reference. */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint64_t low, high; /* both included */
    uint64_t count;
} ProfBucket;

/* The bucket at a row and column of the grid in segment/buckets.h. */
static inline ProfBucket prof_bucket_at(size_t row, uint64_t column, uint64_t count)
{
    return (ProfBucket){column << row, ((column + 1) << row) - 1, count};
}

#define PROF_GROUP_COLUMNS 32
#define PROF_GROUPS_PER_ROW 16

/* Neighbouring buckets of one row of the grid. */
typedef struct {
    uint8_t row, number; /* the group's first column is `number` * PROF_GROUP_COLUMNS */
    uint32_t used;       /* a bit for each of `counts` that is a bucket; never 0 */
    uint64_t counts[PROF_GROUP_COLUMNS];
} ProfBucketGroup;

typedef enum {
    PROF_BUCKETS_PACKED, /* groups as bits: see prof_bucket_iter_begin_group() */
    PROF_BUCKETS_GROUPS, /* an array of ProfBucketGroup: a sum of many lists, quick to add to */
    PROF_BUCKETS_PLAIN,  /* an array of ProfBucket, since some are not on the grid */
} ProfBucketForm;

typedef struct {
    /* `length` counts the buckets. */
    uint32_t references, length;
    uint32_t size; /* of `data`, in bytes */
    ProfBucketForm form : 8;
    uint8_t additions; /* how many lists have been added to it while it stayed packed */
    /* For a list in a pool: its distance in words from the start of the pool's block, which holds
     * the reference count. Otherwise 0. */
    uint16_t offset;
    uint64_t data[];
} ProfBucketList;

/* Allocates lists side by side in blocks, which is quicker and smaller than a malloc() for each.
 * One list keeps its whole block alive, so a pool is for lists that are freed together. Starts as
 * zeroes. */
typedef struct {
    ProfBucketList *block;
    size_t used;
} ProfBucketPool;

void prof_bucket_pool_clear(ProfBucketPool *pool);

/* These three copy their input. They return NULL if it is empty or memory ran out. `pool` is
 * (nullable). */
ProfBucketList *prof_bucket_list_new(const ProfBucket *buckets, size_t length);
ProfBucketList *prof_bucket_list_new_from_groups(const ProfBucketGroup *groups, size_t length,
                                                 ProfBucketPool *pool);
ProfBucketList *prof_bucket_list_copy(const ProfBucketList *list, ProfBucketPool *pool);

ProfBucketList *prof_bucket_list_ref(ProfBucketList *list);
void prof_bucket_list_unref(ProfBucketList *list);

/* Adds `from` to `*into`, which it may replace. Buckets that overlap become one. False if memory
 * ran out. */
bool prof_bucket_list_add(ProfBucketList **into, ProfBucketList *from);

static inline size_t prof_bucket_list_length(const ProfBucketList *list)
{
    return list ? list->length : 0;
}

/* A quick test for equality. It can return false for two equal lists in different forms. */
static inline bool prof_bucket_list_is_same(const ProfBucketList *a, const ProfBucketList *b)
{
    return a == b || (a && b && a->form == b->form && a->size == b->size &&
                      memcmp(a->data, b->data, a->size) == 0);
}

/* How many calls the buckets hold. */
uint64_t prof_bucket_list_sum(const ProfBucketList *list);

/* Takes time in proportion to `index`, which must be less than the length. */
ProfBucket prof_bucket_list_get(const ProfBucketList *list, size_t index);

typedef struct {
    ProfBucket bucket; /* the current one */
    const uint8_t *bytes;
    size_t bit;    /* how far `bytes` has been read */
    uint32_t left; /* how many buckets are still to come */
    ProfBucketForm form;

    /* The current group, unless the list is plain. `used` has only the buckets still to come. */
    uint32_t used, row, number, count_bits;
} ProfBucketIter;

static inline ProfBucketIter prof_bucket_iter(const ProfBucketList *list)
{
    return list ? (ProfBucketIter){.bytes = (const uint8_t *)list->data,
                                   .left = list->length,
                                   .form = list->form}
                : (ProfBucketIter){0};
}

static inline uint64_t prof_bucket_iter_read_bits(ProfBucketIter *iter, unsigned count)
{
    uint64_t word;
    memcpy(&word, iter->bytes + iter->bit / 8, sizeof word);
    word = le64toh(word) >> iter->bit % 8;
    iter->bit += count;
    return word & UINT64_MAX >> (64 - count);
}

/* A packed group starts at a whole byte: 32 bits for `used`, 6 for the row, 4 for its number, 6 for
 * the bits of a count less 1, and then the counts that are used. They are equally long, so
 * unpacking them takes no branch that is hard to predict. */
static inline void prof_bucket_iter_begin_group(ProfBucketIter *iter)
{
    if (iter->form == PROF_BUCKETS_GROUPS) {
        const ProfBucketGroup *group = (const ProfBucketGroup *)iter->bytes;
        iter->used = group->used;
        iter->row = group->row;
        iter->number = group->number;
        iter->bytes += sizeof *group;
        return;
    }
    iter->bit = (iter->bit + 7) / 8 * 8;
    uint64_t header = prof_bucket_iter_read_bits(iter, 48);
    iter->used = (uint32_t)header;
    iter->row = header >> 32 & 63;
    iter->number = header >> 38 & 15;
    iter->count_bits = (uint32_t)(header >> 42) + 1;
}

/* `column` must be the current group's next used column. */
static inline uint64_t prof_bucket_iter_read_count(ProfBucketIter *iter, int column)
{
    return iter->form == PROF_BUCKETS_PACKED
               ? prof_bucket_iter_read_bits(iter, iter->count_bits)
               : ((const ProfBucketGroup *)iter->bytes)[-1].counts[column];
}

/* Moves to the next bucket; the first call moves to the first. False if there is none. */
__attribute__((always_inline)) static inline bool prof_bucket_iter_next(ProfBucketIter *iter)
{
    if (iter->left == 0)
        return false;
    iter->left--;
    if (iter->form == PROF_BUCKETS_PLAIN) {
        iter->bucket = *(const ProfBucket *)iter->bytes;
        iter->bytes += sizeof(ProfBucket);
        return true;
    }
    if (iter->used == 0)
        prof_bucket_iter_begin_group(iter);
    int column = __builtin_ctz(iter->used);
    iter->bucket = prof_bucket_at(iter->row, iter->number * PROF_GROUP_COLUMNS + column,
                                  prof_bucket_iter_read_count(iter, column));
    iter->used &= iter->used - 1;
    return true;
}

#define PROF_FOR_EACH_BUCKET(iter, list) \
    for (ProfBucketIter(iter) = prof_bucket_iter(list); prof_bucket_iter_next(&(iter));)

#include "snapshot/model/bucket-list.h"

#include "base/atomics.h"

#include <stdlib.h>
#include <string.h>

/* Bits are read and written a whole word at a time, which reaches past the last. */
#define PADDING sizeof(uint64_t)
#define GROUP_HEADER_BYTES 6

/* A sum is left unpacked from here on, when it is about as large as its terms and their nodes. */
#define MAX_PACKED_ADDITIONS 3

static ProfBucketList *allocate(size_t length, size_t size, ProfBucketForm form)
{
    ProfBucketList *list = size <= UINT32_MAX ? malloc(sizeof *list + size) : NULL;
    if (list)
        *list = (ProfBucketList){1, (uint32_t)length, (uint32_t)size, form, 0};
    return list;
}

/* A count must lie within one word from its first byte. So the longest take whole bytes. */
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

ProfBucketList *prof_bucket_list_new_from_groups(const ProfBucketGroup *groups, size_t length)
{
    size_t buckets = 0, size = PADDING;
    for (size_t i = 0; i < length; i++) {
        size_t used = (size_t)__builtin_popcount(groups[i].used);
        buckets += used;
        size += GROUP_HEADER_BYTES + (used * count_bits_of(&groups[i]) + 7) / 8;
    }
    ProfBucketList *list = length > 0 ? allocate(buckets, size, PROF_BUCKETS_PACKED) : NULL;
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
        groups ? prof_bucket_list_new_from_groups(groups, make_groups(groups, buckets, length))
               : NULL;
    free(groups);
    return list;
}

ProfBucketList *prof_bucket_list_ref(ProfBucketList *list)
{
    if (list)
        prof_add(list->references, 1);
    return list;
}

void prof_bucket_list_unref(ProfBucketList *list)
{
    if (list && __atomic_sub_fetch(&list->references, 1, __ATOMIC_ACQ_REL) == 0)
        free(list);
}

static ProfBucketGroup *groups_of(ProfBucketList *list)
{
    return (ProfBucketGroup *)list->data;
}

static size_t count_groups(const ProfBucketList *list)
{
    return list->size / sizeof(ProfBucketGroup);
}

/* What all the columns of a group span. */
static ProfBucket span_of(size_t row, size_t number)
{
    uint64_t first = number * PROF_GROUP_COLUMNS;
    return (ProfBucket){first << row, ((first + PROF_GROUP_COLUMNS) << row) - 1, 0};
}

/* Finds or inserts a group, looking from `*place` on. Returns NULL if it overlaps another group, as
 * one of a finer grid does, or if memory ran out. */
static ProfBucketGroup *obtain_group(ProfBucketList **list, size_t *place, unsigned row,
                                     unsigned number)
{
    ProfBucket span = span_of(row, number);
    ProfBucketGroup *all = groups_of(*list);
    size_t count = count_groups(*list), at = *place;
    while (at < count && span_of(all[at].row, all[at].number).high < span.low)
        at++;
    *place = at;
    if (at < count && all[at].row == row && all[at].number == number)
        return &all[at];
    if (span.high < span.low ||
        (at < count && span_of(all[at].row, all[at].number).low <= span.high))
        return NULL;
    ProfBucketList *longer = realloc(*list, sizeof *longer + (count + 1) * sizeof *all);
    if (!longer)
        return NULL;
    *list = longer;
    longer->size += sizeof *all;
    all = groups_of(longer);
    memmove(all + at + 1, all + at, (count - at) * sizeof *all);
    all[at] = (ProfBucketGroup){.row = (uint8_t)row, .number = (uint8_t)number};
    return &all[at];
}

/* Adds to an unshared list of groups. Returns whether `from` has stopped at a bucket that is still
 * to be added. */
static bool add_to_groups(ProfBucketList **list, ProfBucketIter *from)
{
    ProfBucketIter iter = *from;
    bool has_more;
    for (size_t place = 0; (has_more = prof_bucket_iter_next(&iter));) {
        ProfBucketGroup *group = iter.form == PROF_BUCKETS_PLAIN
                                     ? NULL
                                     : obtain_group(list, &place, iter.row, iter.number);
        if (!group)
            break;
        uint32_t used = group->used;
        do {
            size_t column = (iter.bucket.low >> iter.row) % PROF_GROUP_COLUMNS;
            group->counts[column] += iter.bucket.count;
            used |= UINT32_C(1) << column;
        } while (iter.used && prof_bucket_iter_next(&iter));
        if (used != group->used)
            (*list)->length += (uint32_t)__builtin_popcount(used ^ group->used);
        group->used = used;
    }
    *from = iter;
    return has_more;
}

/* The slow way, for any two lists. `theirs` is at its first bucket that is to be added. */
static ProfBucketList *merge_buckets(const ProfBucketList *list, ProfBucketIter theirs)
{
    ProfBucket *sum = reallocarray(NULL, (size_t)list->length + theirs.left + 1, sizeof *sum);
    if (!sum)
        return NULL;
    size_t length = 0;
    ProfBucketIter ours = prof_bucket_iter(list);
    for (bool has_ours = prof_bucket_iter_next(&ours), has_theirs = true; has_ours || has_theirs;) {
        bool is_ours = has_ours && (!has_theirs || ours.bucket.low <= theirs.bucket.low);
        ProfBucketIter *next = is_ours ? &ours : &theirs;
        if (length == 0 || sum[length - 1].high < next->bucket.low) {
            sum[length++] = next->bucket;
        } else {
            sum[length - 1].count += next->bucket.count;
            if (next->bucket.high > sum[length - 1].high)
                sum[length - 1].high = next->bucket.high;
        }
        *(is_ours ? &has_ours : &has_theirs) = prof_bucket_iter_next(next);
    }
    ProfBucketList *merged = prof_bucket_list_new(sum, length);
    free(sum);
    return merged;
}

static bool replace(ProfBucketList **list, ProfBucketList *replacement)
{
    if (replacement) {
        prof_bucket_list_unref(*list);
        *list = replacement;
    }
    return replacement != NULL;
}

/* Makes `*list` an unshared list of groups, if it can be one. */
static bool unpack(ProfBucketList **list)
{
    if ((*list)->form == PROF_BUCKETS_GROUPS && prof_acquire((*list)->references) == 1)
        return true;
    ProfBucketList *groups = allocate(0, 0, PROF_BUCKETS_GROUPS);
    ProfBucketIter iter = prof_bucket_iter(*list);
    if (groups && !add_to_groups(&groups, &iter))
        return replace(list, groups);
    free(groups);
    return false;
}

bool prof_bucket_list_add(ProfBucketList **into, ProfBucketList *from)
{
    if (!*into || !from) {
        *into = *into ? *into : prof_bucket_list_ref(from);
        return true;
    }
    unsigned additions = (*into)->additions + 1U;
    bool packs = (*into)->form == PROF_BUCKETS_PACKED && additions <= MAX_PACKED_ADDITIONS;
    ProfBucketIter theirs = prof_bucket_iter(from);
    if (unpack(into) ? add_to_groups(into, &theirs) : prof_bucket_iter_next(&theirs))
        return replace(into, merge_buckets(*into, theirs));
    if (packs &&
        replace(into, prof_bucket_list_new_from_groups(groups_of(*into), count_groups(*into))))
        (*into)->additions = (uint8_t)additions;
    return true;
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

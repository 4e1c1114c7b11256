/* Adds one bucket list to another. */
#include "base/atomics.h"
#include "snapshot/model/bucket-list.h"

#include <stdlib.h>

#define PREFETCHED_BYTES 2048

/* After this many additions a sum stays unpacked: by then it is about as large as the lists that
 * were added, with their nodes. */
#define MAX_PACKED_ADDITIONS 3

static ProfBucketGroup *groups_of(ProfBucketList *list)
{
    return (ProfBucketGroup *)list->data;
}

static size_t count_groups(const ProfBucketList *list)
{
    return list->size / sizeof(ProfBucketGroup);
}

/* The range of values that a group's columns cover together. */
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

/* Merging a large profile spends most of its time here, so this bypasses
 * prof_bucket_iter_next(). */
static inline void add_rest_of_group(uint64_t *restrict counts, ProfBucketIter *restrict from)
{
    for (; from->used; from->used &= from->used - 1, from->left--) {
        int column = __builtin_ctz(from->used);
        counts[column] += prof_bucket_iter_read_count(from, column);
    }
}

/* Adds to an unshared list of groups. Returns whether `from` has stopped at a bucket that is still
 * to be added. */
static bool add_to_groups(ProfBucketList **list, ProfBucketIter *from)
{
    ProfBucketIter iter = *from;
    bool has_more;
    for (size_t i = 0; i < (*list)->size && i < PREFETCHED_BYTES; i += 64)
        __builtin_prefetch((char *)(*list)->data + i, 1);
    for (size_t place = 0; (has_more = prof_bucket_iter_next(&iter));) {
        ProfBucketGroup *group = iter.form == PROF_BUCKETS_PLAIN
                                     ? NULL
                                     : obtain_group(list, &place, iter.row, iter.number);
        if (!group)
            break;
        size_t column = (iter.bucket.low >> iter.row) % PROF_GROUP_COLUMNS;
        uint32_t new_columns = (iter.used | UINT32_C(1) << column) & ~group->used;
        if (new_columns)
            (*list)->length += (uint32_t)__builtin_popcount(new_columns);
        group->used |= new_columns;
        group->counts[column] += iter.bucket.count;
        add_rest_of_group(group->counts, &iter);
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
    ProfBucketList *groups = malloc(sizeof *groups);
    if (!groups)
        return false;
    *groups = (ProfBucketList){.references = 1, .form = PROF_BUCKETS_GROUPS};
    ProfBucketIter iter = prof_bucket_iter(*list);
    if (!add_to_groups(&groups, &iter))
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
    if (packs && replace(into, prof_bucket_list_new_from_groups(groups_of(*into),
                                                                count_groups(*into), NULL)))
        (*into)->additions = (uint8_t)additions;
    return true;
}

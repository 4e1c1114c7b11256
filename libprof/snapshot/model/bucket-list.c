#include "snapshot/model/bucket-list.h"

#include "base/atomics.h"

#include <stdlib.h>
#include <string.h>

#define MAX_PACKED_BUCKET_BYTES 31
#define STACK_BUCKETS 64

static uint8_t *put_varint(uint8_t *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    return at;
}

/* Returns how many bytes it wrote. */
static size_t pack(uint8_t *bytes, const ProfBucket *buckets, size_t length)
{
    uint8_t *at = bytes;
    ProfBucket last = {0};
    for (size_t i = 0; i < length; last = buckets[i++]) {
        uint64_t reach = buckets[i].high - buckets[i].low, distance = buckets[i].low - last.low;
        /* Widths on the grid are powers of two, which need no division. */
        bool is_short = distance > 0 && reach == last.high - last.low &&
                        (reach & (reach + 1)) == 0 && (distance & reach) == 0;
        if (is_short)
            at = put_varint(at, distance >> __builtin_ctzll(reach + 1));
        else
            at = put_varint(put_varint(put_varint(at, 0), distance), reach);
        at = put_varint(at, buckets[i].count);
    }
    return (size_t)(at - bytes);
}

ProfBucketList *prof_bucket_list_new(const ProfBucket *buckets, size_t length)
{
    if (length == 0)
        return NULL;
    uint8_t on_stack[STACK_BUCKETS * MAX_PACKED_BUCKET_BYTES];
    uint8_t *bytes = length <= STACK_BUCKETS ? on_stack : malloc(length * MAX_PACKED_BUCKET_BYTES);
    if (!bytes)
        return NULL;
    size_t size = pack(bytes, buckets, length);
    ProfBucketList *list = malloc(sizeof *list + size);
    if (list) {
        *list = (ProfBucketList){.references = 1, .length = (uint32_t)length, .is_packed = true};
        memcpy(list->buckets, bytes, size);
    }
    if (bytes != on_stack)
        free(bytes);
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

/* Adds counts for as long as `list` has the very same buckets, as a sum of many histograms nearly
 * always does. Returns whether `from` has stopped at a bucket that is still to be added. */
static bool add_in_place(ProfBucketList *list, ProfBucketIter *from)
{
    ProfBucket *own = list->buckets, *last = own + list->length - 1;
    while (prof_bucket_iter_next(from)) {
        while (own < last && own->low < from->bucket.low)
            own++;
        if (own->low != from->bucket.low || own->high != from->bucket.high)
            return true;
        own->count += from->bucket.count;
    }
    return false;
}

static void append(ProfBucketList *list, const ProfBucket *bucket)
{
    ProfBucket *last = list->length > 0 ? &list->buckets[list->length - 1] : NULL;
    if (!last || last->high < bucket->low) {
        list->buckets[list->length++] = *bucket;
        return;
    }
    last->count += bucket->count;
    if (bucket->high > last->high)
        last->high = bucket->high;
}

bool prof_bucket_list_add(ProfBucketList **into, ProfBucketList *from)
{
    ProfBucketList *old = *into;
    if (!old || !from) {
        *into = old ? old : prof_bucket_list_ref(from);
        return true;
    }
    ProfBucketIter theirs = prof_bucket_iter(from), ours = prof_bucket_iter(old);
    bool may_change = !old->is_packed && prof_acquire(old->references) == 1;
    bool has_theirs = may_change ? add_in_place(old, &theirs) : prof_bucket_iter_next(&theirs);
    if (!has_theirs)
        return true;

    ProfBucketList *sum =
        malloc(sizeof *sum + ((size_t)old->length + theirs.left + 1) * sizeof(ProfBucket));
    if (!sum)
        return false;
    *sum = (ProfBucketList){.references = 1};
    for (bool has_ours = prof_bucket_iter_next(&ours); has_ours || has_theirs;) {
        if (has_ours && (!has_theirs || ours.bucket.low <= theirs.bucket.low)) {
            append(sum, &ours.bucket);
            has_ours = prof_bucket_iter_next(&ours);
        } else {
            append(sum, &theirs.bucket);
            has_theirs = prof_bucket_iter_next(&theirs);
        }
    }
    ProfBucketList *fitted = realloc(sum, sizeof *sum + sum->length * sizeof(ProfBucket));
    *into = fitted ? fitted : sum;
    prof_bucket_list_unref(old);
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

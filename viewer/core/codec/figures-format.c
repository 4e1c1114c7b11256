#include "core/codec/figures-format.h"

#include "core/base/out-of-memory.h"

#include <math.h>

enum {
    INEXACT = 1,
    ROUGH_MIN = 2,
    ROUGH_MAX = 4,
    HAS_IMPORTED = 8,
    MISSING_SHIFT = 4,
    /* Version 1 never sets these, so it needs no reader of its own. */
    HAS_FIRST = 1 << 8,
    HAS_IMPORTED_P999 = 1 << 9,
    INSTRUMENTED = 1 << 12
};

#define INDEX_OF_MAX_AT 4

typedef struct {
    ProfU128 numbers[11];
} Scalars;

static gboolean has_imported_p999(const ProfFigures *figures)
{
    return figures->imported && !isnan(figures->imported->p999);
}

static Scalars scalars_of(const ProfFigures *figures)
{
    unsigned flags = figures->inexact * INEXACT | figures->rough_min * ROUGH_MIN |
                     figures->rough_max * ROUGH_MAX | (figures->imported ? HAS_IMPORTED : 0) |
                     figures->missing << MISSING_SHIFT | figures->has_first * HAS_FIRST |
                     has_imported_p999(figures) * HAS_IMPORTED_P999 |
                     figures->is_instrumented * INSTRUMENTED;
    return (Scalars){{flags, figures->count, figures->min, figures->max, figures->max_at,
                      figures->items, figures->open_calls, figures->total, figures->squares,
                      figures->open, figures->earlier}};
}

/* A count of 0 removes the bucket. */
static void pack_bucket(GString *out, const ProfBucket *bucket, uint64_t count, uint64_t *last)
{
    prof_pack(out, (ProfU128)(bucket->high - bucket->low) + 1);
    prof_pack(out, bucket->low - *last);
    prof_pack(out, count);
    *last = bucket->low;
}

static gboolean pack_buckets(GString *out, const ProfFigures *figures, const ProfFigures *before)
{
    size_t start = out->len;
    uint64_t last = 0;
    ProfBucketIter new = prof_bucket_iter(figures->buckets),
                   old = prof_bucket_iter(before->buckets);
    gboolean may_differ = !prof_bucket_list_is_same(figures->buckets, before->buckets);
    gboolean has_new = prof_bucket_iter_next(&new), has_old = prof_bucket_iter_next(&old);
    while (may_differ && (has_new || has_old)) {
        if (has_old && (!has_new || old.bucket.low < new.bucket.low)) {
            pack_bucket(out, &old.bucket, 0, &last);
            has_old = prof_bucket_iter_next(&old);
            continue;
        }
        if (!has_old || memcmp(&new.bucket, &old.bucket, sizeof new.bucket) != 0)
            pack_bucket(out, &new.bucket, new.bucket.count, &last);
        if (has_old && old.bucket.low == new.bucket.low)
            has_old = prof_bucket_iter_next(&old);
        has_new = prof_bucket_iter_next(&new);
    }
    prof_pack(out, 0);
    return out->len > start + 1;
}

gboolean prof_pack_figures(GString *out, const ProfFigures *figures, const ProfFigures *before)
{
    Scalars scalars = scalars_of(figures), old = scalars_of(before);
    for (size_t i = 0; i < G_N_ELEMENTS(scalars.numbers); i++)
        prof_pack(out, scalars.numbers[i]);
    prof_pack_signed(out, figures->self_shift);
    if (figures->imported) {
        const ProfImportedStats *imported = figures->imported;
        const double cells[] = {imported->mean, imported->stddev, imported->trimmed_mean,
                                imported->p50,  imported->p90,    imported->p99};
        for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
            prof_pack_real(out, cells[i]);
    }
    if (has_imported_p999(figures))
        prof_pack_real(out, figures->imported->p999);
    if (figures->has_first) {
        prof_pack(out, figures->first);
        prof_pack(out, figures->first_at);
    }
    /* `max_at` is not compared: it shifts whenever the clock's rate is refined, but really changes
     * only with the max. */
    old.numbers[INDEX_OF_MAX_AT] = scalars.numbers[INDEX_OF_MAX_AT];
    return pack_buckets(out, figures, before) || memcmp(&scalars, &old, sizeof scalars) != 0 ||
           figures->imported || figures->self_shift != before->self_shift ||
           figures->first != before->first || figures->first_at != before->first_at;
}

void prof_pack_values(GString *out, const ProfValues *values)
{
    const long double reals[] = {values->min, values->max, values->last, values->total,
                                 values->squares};
    for (size_t i = 0; i < G_N_ELEMENTS(reals); i++)
        prof_pack_real(out, reals[i]);
    prof_pack(out, values->last_at);
}

static void append_bucket(ProfUnpacker *in, GArray *buckets, ProfBucket bucket)
{
    if (bucket.count > 0 &&
        prof_unpack_require(in, buckets->len == 0 ||
                                    g_array_index(buckets, ProfBucket, buckets->len - 1).high <
                                        bucket.low))
        g_array_append_val(buckets, bucket);
}

static void unpack_buckets(ProfUnpacker *in, ProfFigures *figures, const ProfFigures *before)
{
    g_autoptr(GArray) buckets = g_array_new(FALSE, FALSE, sizeof(ProfBucket));
    ProfBucketIter old = prof_bucket_iter(before->buckets);
    gboolean has_old = prof_bucket_iter_next(&old);
    for (uint64_t low = 0, width; (width = prof_unpack(in, UINT64_MAX));) {
        low += prof_unpack(in, UINT64_MAX - low);
        prof_unpack_require(in, width - 1 <= UINT64_MAX - low);
        for (; has_old && old.bucket.low <= low; has_old = prof_bucket_iter_next(&old))
            if (old.bucket.low < low)
                append_bucket(in, buckets, old.bucket);
        append_bucket(in, buckets, (ProfBucket){low, low + width - 1, prof_unpack(in, UINT64_MAX)});
    }
    for (; has_old; has_old = prof_bucket_iter_next(&old))
        append_bucket(in, buckets, old.bucket);
    if (figures->count > 0)
        prof_abort_if_false(
            prof_figures_set_buckets(figures, (ProfBucket *)buckets->data, buckets->len));
}

static double unpack_double(ProfUnpacker *in)
{
    long double real = prof_unpack_real(in);
    return prof_unpack_require(in, !(fabsl(real) > G_MAXDOUBLE)) ? (double)real : 0;
}

static ProfImportedStats *unpack_imported(ProfUnpacker *in, gboolean has_p999)
{
    ProfImportedStats imported;
    double *const cells[] = {&imported.mean, &imported.stddev, &imported.trimmed_mean,
                             &imported.p50,  &imported.p90,    &imported.p99};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        *cells[i] = unpack_double(in);
    imported.p999 = has_p999 ? unpack_double(in) : NAN;
    return g_memdup2(&imported, sizeof imported);
}

ProfFigures prof_unpack_figures(ProfUnpacker *in, const ProfFigures *before)
{
    uint64_t flags = prof_unpack(in, UINT16_MAX);
    ProfFigures figures = {.inexact = flags & INEXACT,
                           .rough_min = flags & ROUGH_MIN,
                           .rough_max = flags & ROUGH_MAX,
                           .has_first = flags & HAS_FIRST,
                           .is_instrumented = flags & INSTRUMENTED,
                           .missing = flags >> MISSING_SHIFT & PROF_MISSING_ANY};
    uint64_t *const numbers[] = {&figures.count, &figures.min, &figures.max, &figures.max_at,
                                 &figures.items};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        *numbers[i] = prof_unpack(in, UINT64_MAX);
    figures.open_calls = (uint32_t)prof_unpack(in, UINT32_MAX);
    ProfU128 *const sums[] = {&figures.total, &figures.squares, &figures.open};
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++)
        *sums[i] = prof_unpack_u128(in);
    ProfU128 earlier = prof_unpack_u128(in);
    figures.earlier = (uint64_t)MIN(earlier, UINT64_MAX);
    figures.self_shift = prof_unpack_signed(in);
    figures.imported =
        flags & HAS_IMPORTED ? unpack_imported(in, (flags & HAS_IMPORTED_P999) != 0) : NULL;
    if (figures.has_first) {
        figures.first = prof_unpack(in, UINT64_MAX);
        figures.first_at = prof_unpack(in, UINT64_MAX);
    }
    unpack_buckets(in, &figures, before);
    prof_unpack_require(in, figures.min <= figures.max);
    return figures;
}

ProfValues prof_unpack_values(ProfUnpacker *in, uint64_t count)
{
    ProfValues values = {.count = count};
    values.min = unpack_double(in);
    values.max = unpack_double(in);
    values.last = unpack_double(in);
    values.total = prof_unpack_real(in);
    values.squares = prof_unpack_real(in);
    values.last_at = prof_unpack(in, UINT64_MAX);
    prof_unpack_require(in, values.min <= values.max);
    return values;
}

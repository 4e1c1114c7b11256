/* Bucket lists, in each of their forms, against plain arrays. */
#include "segment/buckets.h"
#include "snapshot/model/bucket-list.h"
#include "support/program.h"

typedef enum {
    COARSE,
    FINE,
    OFF_THE_GRID,
    GRID_COUNT
} Grid;

static uint64_t random_bits(GRand *random, int most)
{
    uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
    return bits >> (64 - g_rand_int_range(random, 1, most + 1));
}

static int compare_lows(gconstpointer a, gconstpointer b)
{
    uint64_t first = ((const ProfBucket *)a)->low, second = ((const ProfBucket *)b)->low;
    return (first > second) - (first < second);
}

/* Sorts the buckets, and makes one of those that overlap. */
static void join(GArray *buckets)
{
    g_array_sort(buckets, compare_lows);
    ProfBucket *all = (ProfBucket *)(void *)buckets->data;
    guint kept = 0;
    for (guint i = 0; i < buckets->len; i++) {
        if (kept == 0 || all[kept - 1].high < all[i].low) {
            all[kept++] = all[i];
        } else {
            all[kept - 1].count += all[i].count;
            all[kept - 1].high = MAX(all[kept - 1].high, all[i].high);
        }
    }
    g_array_set_size(buckets, kept);
}

static GArray *random_buckets(GRand *random, Grid grid, int value_bits)
{
    GArray *buckets = g_array_new(FALSE, FALSE, sizeof(ProfBucket));
    int count_bits = g_rand_int_range(random, 1, 65);
    for (int left = g_rand_int_range(random, 1, 200); left > 0; left--) {
        uint64_t value = random_bits(random, value_bits), count = random_bits(random, count_bits);
        size_t row =
            prof_bucket_row(value, grid == FINE ? PROF_PRECISION_FINE : PROF_PRECISION_ZONE);
        ProfBucket bucket = grid == OFF_THE_GRID ? (ProfBucket){value / 3, value / 3 + 2, count}
                                                 : prof_bucket_at(row, value >> row, count);
        g_array_append_val(buckets, bucket);
    }
    join(buckets);
    return buckets;
}

static ProfBucketList *list_of(const GArray *buckets)
{
    return prof_bucket_list_new((const ProfBucket *)(void *)buckets->data, buckets->len);
}

static void assert_holds(const ProfBucketList *list, const GArray *expected)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(ProfBucket));
    PROF_FOR_EACH_BUCKET (each, list)
        g_array_append_val(found, each.bucket);
    g_assert_cmpmem(found->data, found->len * sizeof(ProfBucket), expected->data,
                    expected->len * sizeof(ProfBucket));
}

static void test_a_sum_is_that_of_plain_arrays_and_changes_no_other_holder(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint forms_seen = 0;
    for (int round = 0; round < test_rounds(600, 60); round++) {
        g_autoptr(GArray) expected = g_array_new(FALSE, FALSE, sizeof(ProfBucket));
        ProfBucketList *sum = NULL;
        int value_bits = g_rand_int_range(random, 1, 65);
        for (int term = 0; term < 8; term++) {
            Grid grid = g_rand_int_range(random, 0, 10) ? round % GRID_COUNT
                                                        : g_rand_int_range(random, 0, GRID_COUNT);
            g_autoptr(GArray) buckets = random_buckets(random, grid, value_bits);
            g_autoptr(GArray) before = g_array_copy(expected);
            ProfBucketList *list = list_of(buckets);
            ProfBucketList *held = g_rand_boolean(random) ? prof_bucket_list_ref(sum) : NULL;
            g_assert_true(prof_bucket_list_add(&sum, list));
            g_array_append_vals(expected, buckets->data, buckets->len);
            join(expected);
            assert_holds(sum, expected);
            assert_holds(list, buckets);
            if (held)
                assert_holds(held, before);
            forms_seen |= 1U << sum->form;
            prof_bucket_list_unref(held);
            prof_bucket_list_unref(list);
        }

        ProfBucketList *twice = prof_bucket_list_copy(sum, NULL);
        g_assert_true(prof_bucket_list_add(&twice, sum));
        for (guint i = 0; i < expected->len; i++)
            g_array_index(expected, ProfBucket, i).count *= 2;
        assert_holds(twice, expected);
        prof_bucket_list_unref(twice);
        prof_bucket_list_unref(sum);
    }
    g_assert_cmpuint(forms_seen, ==, 7);
}

static void test_lists_outlive_their_pool_and_each_other(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    ProfBucketPool pool = {0};
    GArray *expected[500];
    ProfBucketList *lists[G_N_ELEMENTS(expected)];
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        expected[i] = random_buckets(random, i % GRID_COUNT, 64);
        ProfBucketList *list = list_of(expected[i]);
        lists[i] = prof_bucket_list_copy(list, &pool);
        g_assert_true(prof_bucket_list_is_same(lists[i], list));
        prof_bucket_list_unref(list);
    }
    prof_bucket_pool_clear(&pool);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        size_t next = i * 7 % G_N_ELEMENTS(lists);
        assert_holds(lists[next], expected[next]);
        prof_bucket_list_unref(lists[next]);
        g_array_unref(expected[next]);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/bucket-list/sums", test_a_sum_is_that_of_plain_arrays_and_changes_no_other_holder);
    test_add("/bucket-list/pool", test_lists_outlive_their_pool_and_each_other);
    return g_test_run();
}

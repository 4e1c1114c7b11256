/* How often the regression gate is wrong about real runs of a real program. */
#include "core/diff/judge.h"
#include "core/discovery/source-lookup.h"
#include "core/formats/load.h"
#include "snapshot/analysis/statistic.h"

#include <glib/gstdio.h>
#include <math.h>
#include <prof.h>

#define ROUNDS 1800 /* half of it is a multiple of each count of runs */
#define FRAMES 50
#define NUMBERS 1000
#define BYTES (1 << 19)

static volatile double sink;

static int compare_numbers(const void *a, const void *b)
{
    return (*(const guint32 *)a > *(const guint32 *)b) -
           (*(const guint32 *)a < *(const guint32 *)b);
}

static void do_frame(GRand *random, char *bytes, int terms)
{
    PROF_SCOPE("frame");
    guint32 numbers[NUMBERS];
    PROF_BEGIN("generate");
    for (int i = 0; i < NUMBERS; i++)
        numbers[i] = g_rand_int(random);
    PROF_END("generate");
    PROF_BEGIN("sort");
    qsort(numbers, NUMBERS, sizeof *numbers, compare_numbers);
    PROF_END("sort");
    PROF_BEGIN("index");
    GHashTable *table = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < NUMBERS; i++)
        g_hash_table_add(table, GUINT_TO_POINTER(numbers[i]));
    g_hash_table_unref(table);
    PROF_END("index");
    PROF_BEGIN("copy");
    memcpy(bytes + BYTES, bytes, BYTES);
    PROF_END("copy");
    PROF_BEGIN("format");
    for (int i = 0; i < NUMBERS; i++)
        sprintf(bytes + (size_t)16 * i, "%u", numbers[i]);
    PROF_END("format");
    PROF_BEGIN("hash");
    g_free(g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)bytes, (size_t)16 * NUMBERS));
    PROF_END("hash");
    PROF_BEGIN("solve");
    for (int i = 0; i < terms; i++)
        sink += sin(i);
    PROF_END("solve");
}

static void be_the_program(int terms)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    char *bytes = memset(g_malloc((size_t)2 * BYTES), 1, (size_t)2 * BYTES);
    for (int frame = 0; frame < FRAMES; frame++)
        do_frame(random, bytes, terms);
    g_free(bytes);
}

typedef enum {
    BASE,
    UNCHANGED,
    SLOWER,
    VERSIONS
} Version;

static ProfSnapshot *runs[VERSIONS][ROUNDS];

typedef struct {
    int failed;
    int blamed;    /* it failed, and said that the machine probably changed */
    int explained; /* and no zone rose by more than that accounts for */
} Outcomes;

static void try_gate(Outcomes *outcomes, int first, Version version, int first_new, int count,
                     double limit)
{
    g_autoptr(ProfDiff) diff = prof_diff_new((ProfDiffRule){.limit = limit});
    for (int i = 0; i < count; i++) {
        prof_diff_add_run(diff, PROF_SIDE_BASE, runs[BASE][first + i]);
        prof_diff_add_run(diff, PROF_SIDE_NEW, runs[version][first_new + i]);
    }
    g_autoptr(GPtrArray) changes = prof_diff_judge(diff, NULL);
    gboolean fails = FALSE;
    for (guint i = 0; i < changes->len; i++) {
        const ProfChange *change = changes->pdata[i];
        fails |= change->verdict == PROF_VERDICT_REGRESSED &&
                 (version == UNCHANGED || g_str_equal(change->path, "frame/solve"));
    }
    outcomes->failed += fails;
    outcomes->blamed += fails && diff->drift.together;
    outcomes->explained += fails && diff->drift.together && !diff->beyond_drift;
}

/* No run is on one side of two trials. */
static void print_rates(int count, gboolean take_turns, double limit)
{
    int trials = 0, later = take_turns ? 0 : ROUNDS / 2;
    Outcomes alarms = {0}, catches = {0};
    for (int first = 0; first + count <= ROUNDS; first += count, trials++) {
        try_gate(&alarms, first, UNCHANGED, (first + later) % ROUNDS, count, limit);
        try_gate(&catches, first, SLOWER, (first + later) % ROUNDS, count, limit);
    }
    int misses = trials - catches.failed;
    printf("%11d  %-11s %4.0f%% %7d %7d (%4.1f%%) %7d %10d %5d (%4.1f%%) %8d %7d %10d\n", count,
           take_turns ? "in turn" : "far apart", 100 * limit, trials, alarms.failed,
           100.0 * alarms.failed / trials, alarms.blamed, alarms.explained, misses,
           100.0 * misses / trials, catches.failed, catches.blamed, catches.explained);
}

int main(int argc, char **argv)
{
    if (argc == 2) {
        be_the_program((int)g_ascii_strtoll(argv[1], NULL, 10));
        return 0;
    }
    g_autofree char *folder = g_dir_make_tmp("libprof-bench-XXXXXX", NULL),
                    *file = g_build_filename(folder, "run.csv", NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PROF_CSV", file, TRUE);
    double solve[ROUNDS];
    g_autoptr(GTimer) timer = g_timer_new();
    for (int round = 0; round < ROUNDS; round++) {
        for (Version version = 0; version < VERSIONS; version++) {
            g_assert_true(g_spawn_sync(
                NULL, (char *[]){"/proc/self/exe", version == SLOWER ? "12000" : "10000", NULL},
                environment, 0, NULL, NULL, NULL, NULL, NULL, NULL));
            g_assert_nonnull(runs[version][round] = prof_load_one(file, NULL, NULL));
            g_unlink(file);
        }
        const ProfNode *frame = runs[BASE][round]->tracks->top->first_child->first_child;
        solve[round] = prof_statistic(frame->last_child, PROF_STAT_MEAN);
    }
    double seconds = g_timer_elapsed(timer, NULL);
    g_rmdir(folder);
    ProfRunStats spread = prof_run_stats_of(solve, ROUNDS, ROUNDS);
    printf("The gate on %d real runs of 8 zones, of which one does 20%% more work in every third "
           "run.\n"
           "That zone's mean varies by %.1f%% between unchanged runs.\n"
           "Sides that are far apart have %.0f s between them.\n"
           "Blamed: the gate said that the machine probably changed. Explained: and that no zone "
           "rose beyond that.\n"
           "runs a side  order       limit  trials    false alarms  blamed  explained        misses"
           "  catches  blamed  explained\n",
           VERSIONS * ROUNDS, 100 * sqrt(spread.squares / (ROUNDS - 1)) / spread.mean, seconds / 2);
    static const int counts[] = {1, 3, 5, 10, 20};
    for (gboolean take_turns = TRUE; take_turns >= FALSE; take_turns--)
        for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
            print_rates(counts[i], take_turns, 0.1);
    return 0;
}

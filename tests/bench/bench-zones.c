/* bench-zones VIEWER: what a zone costs, alone and watched, and whether memory stays flat. */
#include "measure.h"
#include "segment/ticks.h"
#include "workloads.h"

#include <gio/gio.h>
#include <stdio.h>

#define BLOCKS 6
#define ROUNDS_PER_BLOCK 100
#define ROUNDS (BLOCKS * ROUNDS_PER_BLOCK)
#define ZONES_PER_ROUND 100000
#define WARM_UP_ZONES 5000
#define VIEWER_START_US 2500000

typedef struct {
    const char *name;
    void (*run)(long zones);
    gboolean is_slow;
    double goal;                             /* or 0 for none */
    double ns[2][ROUNDS], ratios[2][ROUNDS]; /* without and with a viewer */
} Workload;

static Workload workloads[] = {
    {.name = "nested", .run = workload_nested, .goal = 1.8},
    {.name = "nested, run-time names", .run = workload_nested_by_name},
    {.name = "1,000 children in a loop", .run = workload_children_in_a_loop, .goal = 2.5},
    {.name = "1,000 children written out", .run = workload_children_written_out},
    {.name = "nested, with cpu_time", .run = workload_nested_with_cpu_time, .is_slow = TRUE},
    {.name = "libprof-auto", .run = workload_functions},
    {.name = "libprof-auto, excluded", .run = workload_excluded_functions},
};

static double time_round(void (*run)(long zones), long zones)
{
    run(WARM_UP_ZONES);
    uint64_t start = prof_read_clock(CLOCK_THREAD_CPUTIME_ID);
    run(zones);
    return (double)(prof_read_clock(CLOCK_THREAD_CPUTIME_ID) - start) / (double)zones;
}

/* Each round is set against a floor taken just before it, since the machine's speed drifts. */
static void run_block(int block, int watched)
{
    for (int round = block * ROUNDS_PER_BLOCK; round < (block + 1) * ROUNDS_PER_BLOCK; round++) {
        for (Workload *w = workloads; w < workloads + G_N_ELEMENTS(workloads); w++) {
            double floor_ns = time_round(workload_floor, ZONES_PER_ROUND);
            w->ns[watched][round] =
                time_round(w->run, w->is_slow ? WARM_UP_ZONES : ZONES_PER_ROUND);
            w->ratios[watched][round] = w->ns[watched][round] / floor_ns;
        }
    }
}

static void run_watched_block(int block, const char *viewer_path)
{
    g_autofree char *pid = g_strdup_printf("%d", getpid());
    g_autoptr(GSubprocess) viewer = g_subprocess_new(0, NULL, viewer_path, pid, NULL);
    g_usleep(VIEWER_START_US);
    run_block(block, 1);

    const char *viewer_pid = viewer ? g_subprocess_get_identifier(viewer) : NULL;
    g_autofree char *maps_path = g_strdup_printf("/proc/%s/maps", viewer_pid ? viewer_pid : "none");
    g_autofree char *maps = NULL;
    if (!g_file_get_contents(maps_path, &maps, NULL, NULL) || !strstr(maps, ".profseg"))
        g_error("The viewer was not attached");
    g_subprocess_force_exit(viewer);
    g_subprocess_wait(viewer, NULL, NULL);
}

static gboolean report(Workload *w, int watched)
{
    double *ns = w->ns[watched], *ratios = w->ratios[watched];
    qsort(ns, ROUNDS, sizeof *ns, compare_doubles);
    qsort(ratios, ROUNDS, sizeof *ratios, compare_doubles);
    gboolean met = w->goal == 0 || ratios[ROUNDS / 2] <= w->goal;
    printf("%-27s %-8s %5.1f   %.2f  (%.2f to %.2f)", w->name, watched ? "attached" : "none",
           ns[ROUNDS / 2], ratios[ROUNDS / 2], ratios[ROUNDS / 4], ratios[ROUNDS * 3 / 4]);
    if (w->goal > 0)
        printf("   %.1f  %s", w->goal, met ? "met" : "MISSED");
    putchar('\n');
    return met;
}

/* Round by round, and before report() sorts them. */
static gboolean compare_run_time_names(void)
{
    const double goal = 1.5;
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        ratios[round] = workloads[1].ns[0][round] / workloads[0].ns[0][round];
    qsort(ratios, ROUNDS, sizeof *ratios, compare_doubles);
    gboolean met = ratios[ROUNDS / 2] <= goal;
    printf("prof_begin and prof_end against PROF_SCOPE: %.2f (%.2f to %.2f); goal %.1f %s\n\n",
           ratios[ROUNDS / 2], ratios[ROUNDS / 4], ratios[ROUNDS * 3 / 4], goal,
           met ? "met" : "MISSED");
    return met;
}

static gboolean measure_memory(void)
{
    const long early = 10000000, late = 1000000000;
    long before = resident_kib();
    workload_nested(early);
    long at_early = resident_kib();
    workload_nested(late - early);
    long at_late = resident_kib();
    gboolean met = (double)at_late <= 1.02 * (double)at_early;
    printf(
        "Resident memory: %ld KiB before the first zone, %ld after 10 million, %ld after 1 billion "
        "(%.3f times): %s\n\n",
        before, at_early, at_late, (double)at_late / (double)at_early, met ? "flat" : "NOT FLAT");
    fflush(stdout);
    return met;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        g_error("Usage: bench-zones VIEWER");
    g_setenv("PROF_EXCLUDE", "left_out", TRUE);
    gboolean met = measure_memory();
    for (int block = 0; block < BLOCKS; block++) {
        run_block(block, 0);
        run_watched_block(block, argv[1]);
    }
    met &= compare_run_time_names();
    printf("A zone against two bare counter reads; medians of %d rounds, with quartiles\n", ROUNDS);
    printf("%-27s %-8s %5s   %-20s   goal\n", "", "viewer", "ns", "ratio");
    for (Workload *w = workloads; w < workloads + G_N_ELEMENTS(workloads); w++)
        for (int watched = 0; watched < 2; watched++)
            met &= report(w, watched);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}

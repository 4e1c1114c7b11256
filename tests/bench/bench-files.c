/* What merging, reading and tracing cost. Usage: bench-files PROF_CLI */
#include "bench/measure.h"
#include "core/discovery/source-lookup.h"
#include "core/formats/export.h"
#include "support/calls.h"

#include <glib/gstdio.h>
#include <math.h>
#include <prof.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define FILES 1000
#define SERIES 1000
#define ROUNDS 3

typedef struct {
    double seconds, peak_mib;
} Cost;

/* The shell is replaced by the command, which inherits no memory of ours. */
G_GNUC_PRINTF(1, 2) static Cost run(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *script =
        g_strconcat("exec /usr/bin/time -f %M -o peak ", command, " >/dev/null 2>errors", NULL);
    gint64 start = g_get_monotonic_time();
    int status;
    g_assert_true(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", script, NULL}, NULL, 0, NULL, NULL,
                               NULL, NULL, &status, NULL) &&
                  status == 0);
    Cost cost = {(double)(g_get_monotonic_time() - start) / 1e6, 0};
    g_autofree char *peak = NULL;
    g_assert_true(g_file_get_contents("peak", &peak, NULL, NULL));
    cost.peak_mib = g_ascii_strtod(peak, NULL) / 1024;
    return cost;
}

static void add_calls(ProfNode *node, GRand *random, int calls, double usual)
{
    for (; calls > 0; calls--)
        add_call(&prof_node_edit_data(node)->figures,
                 (uint64_t)(usual * exp(g_rand_double(random))), PROF_PRECISION_ZONE);
}

static void save_rank(const char *path, int rank, int series, int calls)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)rank);
    g_autoptr(ProfSnapshot) snapshot = prof_snapshot_new();
    ProfRun *run = snapshot->runs = g_new(ProfRun, 1);
    *run = (ProfRun){.program = "solver",
                     .host = "node",
                     .pid = 1000 + rank,
                     .rank = rank,
                     .state = PROF_RUN_EXITED,
                     .taken_at = UINT64_C(1) << 60,
                     .elapsed = 1000000000};
    g_snprintf(run->id, sizeof run->id, "%08x-0000-0000-0000-000000000000", rank);
    ProfTree *tree = snapshot->tracks;
    ProfNode *root = prof_tree_append(tree, tree->top, PROF_KIND_THREAD, "main"), *outer = root;
    prof_node_set_track(root, (ProfTrackInfo){run, "main", 1});
    for (int i = 0; i < series; i++) {
        g_autofree char *name = g_strdup_printf("zone %d", i);
        ProfNode *node = prof_tree_append(tree, i % 10 ? outer : root, PROF_KIND_ZONE, name);
        outer = i % 10 ? outer : node;
        add_calls(node, random, calls, i % 10 ? 10000 : 400000);
    }
    prof_node_add_up(tree->top);
    g_assert_true(prof_export_save(&(ProfExport){.snapshot = snapshot},
                                   prof_format_by_name("csv", NULL), path, NULL));
}

static gboolean bench_merging(const char *cli, int calls)
{
    for (int rank = 0; rank < FILES; rank++) {
        g_autofree char *path = g_strdup_printf("run-%03d.csv", rank);
        save_rank(path, rank, SERIES, calls);
    }
    double ratios[ROUNDS];
    Cost all = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Cost cut = run("cut -d, -f1 run-*.csv");
        all = run("%s report run-*.csv", cli);
        ratios[round] = all.seconds / cut.seconds;
    }
    qsort(ratios, ROUNDS, sizeof *ratios, compare_doubles);
    Cost tenth = run("%s report run-0*.csv", cli);
    GStatBuf one;
    g_stat("run-000.csv", &one);
    printf("Merging %d snapshots of %d series, %ld bytes a row: %.2f× cut (%.2f to %.2f; goal 10), "
           "%.1f s\n"
           "  peak memory %.1f MiB, %.2f× that for a tenth of the files\n",
           FILES, SERIES, (long)one.st_size / SERIES, ratios[ROUNDS / 2], ratios[0],
           ratios[ROUNDS - 1], all.seconds, all.peak_mib, all.peak_mib / tenth.peak_mib);
    run("rm run-*.csv");
    return ratios[ROUNDS / 2] < 10 && all.peak_mib < 1.5 * tenth.peak_mib;
}

static gboolean bench_growth(const char *cli)
{
    save_rank("small.csv", 0, 40000, 10);
    save_rank("large.csv", 0, 400000, 10);
    Cost small = run("%s report small.csv -f csv", cli),
         large = run("%s report large.csv -f csv", cli);
    printf("Opening and saving 10 times the rows (400,000): %.1f× the time, %.1f× the memory (%.0f "
           "MiB)\n",
           large.seconds / small.seconds, large.peak_mib / small.peak_mib, large.peak_mib);
    run("rm small.csv large.csv");
    return large.seconds < 15 * small.seconds && large.peak_mib < 11 * small.peak_mib;
}

static gboolean bench_tracing(const char *cli, const char *self)
{
    Cost costs[2];
    for (int i = 0; i < 2; i++) {
        costs[i] =
            run("%s run -f trace -o /dev/null -- %s --zones %d", cli, self, i ? 20000000 : 2000000);
        g_autofree char *errors = NULL;
        g_assert_true(g_file_get_contents("errors", &errors, NULL, NULL));
        printf("Tracing a zone every µs: peak memory %.1f MiB; %.*s\n", costs[i].peak_mib,
               (int)strcspn(errors, "\n"), errors);
    }
    return costs[1].peak_mib < 2 * costs[0].peak_mib;
}

static void make_zones(gint64 count)
{
    for (gint64 start = g_get_monotonic_time(), i = 0; i < count; i++) {
        PROF_SCOPE("step");
        while (g_get_monotonic_time() < start + i)
            continue;
    }
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        make_zones(g_ascii_strtoll(argv[2], NULL, 10));
        return 0;
    }
    g_assert_cmpint(argc, ==, 2);
    g_autofree char *own_path = g_file_read_link("/proc/self/exe", NULL),
                    *self = g_shell_quote(own_path);
    g_autofree char *cli = g_shell_quote(argv[1]),
                    *folder = g_dir_make_tmp("libprof-bench-XXXXXX", NULL);
    g_assert_no_errno(g_chdir(folder));
    gboolean ok = bench_merging(cli, 1);
    ok &= bench_merging(cli, 40);
    ok &= bench_growth(cli);
    ok &= bench_tracing(cli, self);
    g_unlink("peak");
    g_unlink("errors");
    g_rmdir(folder);
    return !ok;
}

/* bench-company VIEWER: whether another recording thread, or a viewer, slows a thread down. */
#include "measure.h"
#include "rounds.h"

#include <gio/gio.h>

#define BLOCKS 21
#define ROUNDS_PER_BLOCK 100
#define VIEWER_START_US 2500000

static const Goal goal = {1.1, 1.03};
static int is_stopping;

/* Busy cores slow each other down whatever they run, so each round has its own floor. */
static double time_block(void)
{
    double ratios[ROUNDS_PER_BLOCK];
    for (int round = 0; round < ROUNDS_PER_BLOCK; round++) {
        double floor_ns = time_round(bare_shapes[SHAPE_NESTED]);
        ratios[round] = time_round(profiled_shapes[SHAPE_NESTED]) / floor_ns;
    }
    return spread_of(ratios, ROUNDS_PER_BLOCK).median;
}

static gpointer record_until_stopped(gpointer unused)
{
    while (!g_atomic_int_get(&is_stopping))
        profiled_shapes[SHAPE_NESTED](ZONES_PER_ROUND);
    return unused;
}

static double with_another_thread(const char *viewer_path G_GNUC_UNUSED)
{
    g_atomic_int_set(&is_stopping, FALSE);
    GThread *other = g_thread_new("other", record_until_stopped, NULL);
    double cost = time_block();
    g_atomic_int_set(&is_stopping, TRUE);
    g_thread_join(other);
    return cost;
}

static double with_a_viewer(const char *viewer_path)
{
    g_autofree char *pid = g_strdup_printf("%d", getpid());
    g_autoptr(GSubprocess) viewer = g_subprocess_new(0, NULL, viewer_path, pid, NULL);
    g_usleep(VIEWER_START_US);
    double cost = time_block();

    const char *viewer_pid = viewer ? g_subprocess_get_identifier(viewer) : NULL;
    g_autofree char *maps_path = g_strdup_printf("/proc/%s/maps", viewer_pid ? viewer_pid : "none");
    g_autofree char *maps = NULL;
    if (!g_file_get_contents(maps_path, &maps, NULL, NULL) || !strstr(maps, ".profseg"))
        g_error("The viewer was not attached");
    g_subprocess_force_exit(viewer);
    g_subprocess_wait(viewer, NULL, NULL);
    return cost;
}

static bool compare(const char *title, double (*in_company)(const char *), const char *viewer_path)
{
    double ratios[BLOCKS], before = time_block();
    for (int block = 0; block < BLOCKS; block++) {
        double cost = in_company(viewer_path), after = time_block();
        ratios[block] = 2 * cost / (before + after);
        before = after;
    }
    return report(title, spread_of(ratios, BLOCKS), goal);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        g_error("Usage: bench-company VIEWER");
    puts("\nA nested zone, against one thread alone");
    bool ok = compare("two threads at once", with_another_thread, NULL);
    ok &= compare("a viewer attached", with_a_viewer, argv[1]);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* bench-reading: how quickly a reader drains a ring, and how reading and reporting scale. */
#include "core/discovery/source-lookup.h"
#include "core/formats/export.h"
#include "core/formats/load.h"
#include "core/live/ring-drain.h"
#include "measure.h"
#include "rounds.h"
#include "snapshot/read/ring-reader.h"

#include <glib/gstdio.h>
#include <prof.h>
#include <sched.h>

#define DRAIN_ROUNDS 600 /* enough to fill the history, so that most rounds discard too */
#define ZONES_PER_DRAIN 50000
#define SCALING_ROUNDS 21

static double cpu_ns(void)
{
    return (double)prof_read_clock(CLOCK_THREAD_CPUTIME_ID);
}

static char *segment_of(const char *pid)
{
    g_autoptr(GError) error = NULL;
    char *path = prof_lookup_resolve(pid, &error);
    g_assert_no_error(error);
    return path;
}

/* So that the reader finds nothing in its cache, as a real one would. */
static void move_to_another_processor(const cpu_set_t *allowed)
{
    cpu_set_t others = *allowed;
    CPU_CLR(sched_getcpu(), &others);
    sched_setaffinity(0, sizeof others, &others);
}

typedef struct {
    ProfSegmentView view;
    ProfRingReader reader;
    ProfRingDrain *drain;
} Reading;

static uint64_t copy_events(Reading *reading)
{
    const ProfSegTrack *track = prof_segment_view_next_track(&reading->view, NULL, NULL);
    uint64_t count = 0;
    do {
        ProfRingCopy copy;
        prof_ring_read(&reading->reader, &reading->view, track, &copy);
        for (ProfEvent event; prof_ring_next_event(&copy, &event); count++)
            __asm__ volatile("" : : "m"(event));
    } while (!reading->reader.caught_up);
    return count;
}

static uint64_t store_events(Reading *reading)
{
    return prof_ring_drain_read(reading->drain);
}

static bool compare_rates(const char *title, uint64_t (*drain)(Reading *), Reading *reading)
{
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    double ratios[DRAIN_ROUNDS];
    drain(reading);
    for (int round = 0; round < DRAIN_ROUNDS; round++) {
        double start = cpu_ns();
        long zones = profiled_shapes[SHAPE_NESTED](ZONES_PER_DRAIN);
        double fill_ns = cpu_ns() - start;
        move_to_another_processor(&allowed);
        start = cpu_ns();
        uint64_t count = drain(reading);
        ratios[round] = fill_ns / (cpu_ns() - start);
        g_assert_cmpint(count, ==, zones);
        move_to_another_processor(&allowed);
    }
    sched_setaffinity(0, sizeof allowed, &allowed);
    return report(title, spread_of(ratios, DRAIN_ROUNDS), (Goal){3, 4});
}

static bool measure_draining(void)
{
    puts("\nA reader's rate, against that at which one thread fills a ring");
    profiled_shapes[SHAPE_NESTED](ZONES_PER_ROUND);
    g_autofree char *pid = g_strdup_printf("%d", getpid()), *path = segment_of(pid);
    Reading reading = {0};
    g_assert_true(prof_segment_open(&reading.view, path, NULL));
    g_autoptr(ProfHistory) history = prof_history_new();
    reading.drain = prof_ring_drain_new(history, 0, &reading.view,
                                        prof_segment_view_header(&reading.view)->start_unix_ns);
    bool ok = compare_rates("copying and decoding its events", copy_events, &reading);
    ok &= compare_rates("storing them in the viewer's history too", store_events, &reading);
    prof_ring_drain_free(reading.drain);
    prof_segment_view_close(&reading.view);
    return ok;
}

static gpointer call_paths(gpointer count)
{
    for (int path = 0; path < GPOINTER_TO_INT(count); path += 10) {
        char name[32];
        snprintf(name, sizeof name, "group %d", path);
        prof_begin(name);
        for (int call = 0; call < 27; call++) {
            prof_begin((char[]){(char)('a' + call % 9), '\0'});
            prof_end(NULL);
        }
        prof_end(NULL);
    }
    return NULL;
}

static void record(const char *what, int count)
{
    if (g_str_equal(what, "paths"))
        call_paths(GINT_TO_POINTER(count));
    else if (g_str_equal(what, "events"))
        profiled_shapes[SHAPE_NESTED](count);
    for (int i = 0; g_str_equal(what, "threads") && i < count; i++) {
        g_autofree char *name = g_strdup_printf("thread %d", i);
        g_thread_join(g_thread_new(name, call_paths, GINT_TO_POINTER(20)));
    }
}

static char *record_in_child(const char *what, int count)
{
    g_autofree char *count_text = g_strdup_printf("%d", count);
    g_autoptr(GSubprocess) child =
        g_subprocess_new(0, NULL, "/proc/self/exe", what, count_text, NULL);
    g_autofree char *pid = g_strdup(g_subprocess_get_identifier(child));
    g_assert_true(g_subprocess_wait_check(child, NULL, NULL));
    return segment_of(pid);
}

/* In a new process, as prof-cli would: a second turn would find the first's memory at hand. */
static double time_report(const char *path, const char *format_name)
{
    g_autofree char *answer = NULL;
    g_autoptr(GSubprocess) child = g_subprocess_new(
        G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, "/proc/self/exe", "-f", format_name, path, NULL);
    g_subprocess_communicate_utf8(child, NULL, NULL, &answer, NULL, NULL);
    g_assert_true(g_subprocess_get_successful(child));
    return g_ascii_strtod(answer, NULL);
}

static void read_and_report(const char *format_name, const char *path)
{
    const ProfFormat *format = prof_format_by_name(format_name, NULL);
    FILE *out = fopen("/dev/null", "w");
    double start = (double)prof_read_clock(CLOCK_PROCESS_CPUTIME_ID);
    g_autoptr(ProfHistory) history =
        format->needs == PROF_DETAIL_EVENTS ? prof_history_new() : NULL;
    g_autoptr(ProfSnapshot) snapshot =
        prof_load_one(path, &(ProfLoadOptions){.history = history}, NULL);
    g_assert_true(snapshot && out);
    prof_abort_if_error(
        format->write(out, &(ProfExport){.snapshot = snapshot, .history = history}));
    fclose(out);
    printf("%f\n", (double)prof_read_clock(CLOCK_PROCESS_CPUTIME_ID) - start);
}

static bool compare_sizes(const char *what, int count, const char *const *formats)
{
    g_autofree char *small = record_in_child(what, count);
    g_autofree char *large = record_in_child(what, 10 * count);
    bool ok = true;
    for (const char *const *format = formats; *format; format++) {
        double ratios[SCALING_ROUNDS];
        for (int round = 0; round < SCALING_ROUNDS; round++)
            ratios[round] = time_report(large, *format) / time_report(small, *format);
        g_autofree char *title =
            g_strdup_printf("%d %s against %d, as %s", 10 * count, what, count, *format);
        ok &= report(title, spread_of(ratios, SCALING_ROUNDS), (Goal){12, 10});
    }
    g_unlink(small);
    g_unlink(large);
    return ok;
}

static bool measure_scaling(void)
{
    puts("\nThe time to read and report ten times as much");
    g_setenv("PROF_KEEP", "1", TRUE);
    g_setenv("PROF_RING", "32M", TRUE);
    bool ok = compare_sizes("paths", 10000, (const char *[]){"tree", "table", "csv", "prof", NULL});
    ok &= compare_sizes("threads", 300, (const char *[]){"tree", "csv", "prof", "trace", NULL});
    return compare_sizes("events", 200000, (const char *[]){"prof", "trace", NULL}) && ok;
}

int main(int argc, char **argv)
{
    bool ok = true;
    if (argc == 4) {
        read_and_report(argv[2], argv[3]);
    } else if (argc == 3) {
        record(argv[1], (int)strtol(argv[2], NULL, 10));
    } else {
        ok = measure_draining();
        ok &= measure_scaling();
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* bench-samples PROF_CLI [MINUTES]: what samples cost a program, and whether their reader's memory
 * stays level. */
#include "measure.h"
#include "segment/ticks.h"

#include <gio/gio.h>
#include <prof.h>
#include <signal.h>

#define ROUNDS 41
#define STEPS_PER_ROUND 250000000
#define STACK_DEPTH 12
#define READINGS_PER_MINUTE 60

static const char *const sources[] = {"samples", "samples=timer"};

static __attribute__((noinline)) void spin(uint64_t steps)
{
    for (uint64_t i = 0, value = 1; i < steps; i++) {
        value = value * 11 + i;
        __asm__ volatile("" : "+r"(value));
    }
}

/* Prints how long the work took. */
static void work(uint64_t steps_per_zone)
{
    PROF_SCOPE("all");
    spin(STEPS_PER_ROUND / 5);
    uint64_t start = prof_read_clock(CLOCK_MONOTONIC);
    for (uint64_t i = 0; i < STEPS_PER_ROUND / (steps_per_zone + 30); i++) {
        PROF_SCOPE("step");
        spin(steps_per_zone);
    }
    printf("%" G_GUINT64_FORMAT "\n", prof_read_clock(CLOCK_MONOTONIC) - start);
}

static void right(uint32_t turns, int depth);

/* Between them, these two make thousands of different stacks. */
static __attribute__((noinline)) void left(uint32_t turns, int depth)
{
    if (depth == 0)
        spin(20000);
    else
        (turns & 1 ? left : right)(turns >> 1, depth - 1);
    __asm__ volatile("");
}

static __attribute__((noinline)) void right(uint32_t turns, int depth)
{
    if (depth == 0)
        g_usleep(20);
    else
        (turns & 1 ? right : left)(turns >> 1, depth - 1);
    __asm__ volatile("");
}

static gpointer serve(gpointer data)
{
    for (int i = 0; i < 300; i++) {
        PROF_SCOPE("request");
        left(g_random_int(), STACK_DEPTH);
    }
    return data;
}

static void serve_for_ever(void)
{
    for (;;) {
        GThread *threads[] = {g_thread_new("one", serve, NULL), g_thread_new("two", serve, NULL)};
        for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
            g_thread_join(threads[i]);
    }
}

static GSubprocess *launch(const char *cli, const char *feature, const char *mode, const char *size)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    return g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL,
                            cli, "run", "--with", feature, "--", self, mode, size, NULL);
}

static gboolean was_refused_perf;

static double time_work(const char *cli, const char *feature, const char *steps_per_zone)
{
    g_autoptr(GSubprocess) process = launch(cli, feature, "--work", steps_per_zone);
    g_autofree char *out = NULL, *errors = NULL;
    g_subprocess_communicate_utf8(process, NULL, NULL, &out, &errors, NULL);
    g_assert_true(g_subprocess_get_successful(process));
    was_refused_perf |= strstr(errors, "Perf events were refused") != NULL;
    return g_ascii_strtod(out, NULL);
}

static bool compare_cost(const char *cli, const char *zones, const char *steps_per_zone, Goal goal)
{
    double ratios[G_N_ELEMENTS(sources)][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
            ratios[i][round] = 100 * (time_work(cli, sources[i], steps_per_zone) /
                                          time_work(cli, "opencl", steps_per_zone) -
                                      1);
    bool ok = true;
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_autofree char *title = g_strdup_printf(
            "%s, %s", i == 0 && !was_refused_perf ? "perf events" : "the timer", zones);
        ok &= report(title, spread_of(ratios[i], ROUNDS), goal);
    }
    return ok;
}

static bool watch_memory(const char *cli, int minutes)
{
    GSubprocess *launchers[G_N_ELEMENTS(sources)];
    double kib[G_N_ELEMENTS(sources)], halfway_kib[G_N_ELEMENTS(sources)] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        launchers[i] = launch(cli, sources[i], "--serve", "0");
    for (int minute = 1; minute <= minutes; minute++) {
        double readings[G_N_ELEMENTS(sources)][READINGS_PER_MINUTE];
        for (int reading = 0; reading < READINGS_PER_MINUTE; reading++) {
            g_usleep(60 * G_USEC_PER_SEC / READINGS_PER_MINUTE);
            for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
                readings[i][reading] =
                    (double)memory_kib(g_subprocess_get_identifier(launchers[i]), "Rss:");
        }
        printf("  minute %2d", minute);
        for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
            kib[i] = spread_of(readings[i], READINGS_PER_MINUTE).median;
            halfway_kib[i] = minute == minutes / 2 ? kib[i] : halfway_kib[i];
            printf("  %s: %.0f KiB", sources[i], kib[i]);
        }
        putchar('\n');
        fflush(stdout);
    }
    bool ok = true;
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        g_subprocess_send_signal(launchers[i], SIGTERM);
        g_subprocess_communicate(launchers[i], NULL, NULL, &(GBytes *){NULL}, &(GBytes *){NULL},
                                 NULL);
        g_object_unref(launchers[i]);
        double ratio = kib[i] / halfway_kib[i];
        g_autofree char *title = g_strconcat(sources[i], ", at the end against halfway", NULL);
        ok &= report(title, (Spread){ratio, ratio, ratio}, (Goal){1.05, 1.05});
    }
    return ok;
}

int main(int argc, char **argv)
{
    if (argc == 3 && g_str_equal(argv[1], "--serve"))
        serve_for_ever();
    if (argc == 3 && g_str_equal(argv[1], "--work")) {
        work(g_ascii_strtoull(argv[2], NULL, 10));
        return EXIT_SUCCESS;
    }
    g_assert_cmpint(argc, >=, 2);
    int minutes = argc > 2 ? (int)g_ascii_strtoll(argv[2], NULL, 10) : 10;
    puts("\nWhat samples add to a program's time, in percent");
    bool ok = compare_cost(argv[1], "zones of about 1 ms", "1000000", (Goal){3, 3});
    ok &= compare_cost(argv[1], "empty zones", "0", (Goal){3, 3});
    ok &= compare_cost(argv[1], "zones of about 1 µs, the worst", "1000", (Goal){3, 3});
    if (minutes >= 2) {
        puts("\nThe reader's resident memory, with threads that come and go");
        ok &= watch_memory(argv[1], minutes);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

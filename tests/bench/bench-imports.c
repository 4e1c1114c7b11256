/* How quickly a Chrome trace is read, against the JSON parser alone, and in how much memory. */
#include "core/base/out-of-memory.h"
#include "core/formats/load.h"
#include "measure.h"

#include <glib/gstdio.h>
#include <malloc.h>
#include <yajl/yajl_parse.h>

#define ROUNDS 7
#define THREADS 4

/* Inner calls come first, as clang and libprof write them. */
static void write_trace(const char *path, long mib)
{
    FILE *out = fopen(path, "w");
    GRand *random = g_rand_new_with_seed(1);
    fputs("{\"traceEvents\":[", out);
    for (long step = 0; step % 1024 != 0 || ftell(out) < mib << 20; step++)
        for (int depth = 4; depth >= 0; depth--)
            fprintf(out,
                    "{\"pid\":1,\"tid\":%ld,\"ph\":\"X\",\"ts\":%ld.%03d,\"dur\":%d,\"name\":"
                    "\"function %d.%d\",\"args\":{\"detail\":\"std::vector<int>\"}},\n",
                    step % THREADS, 100 * step + 2L * depth, g_rand_int_range(random, 0, 1000),
                    300 - 50 * depth - g_rand_int_range(random, 0, 40), depth,
                    g_rand_int_range(random, 0, 5));
    fputs("{}]}", out);
    g_rand_free(random);
    g_assert_cmpint(fclose(out), ==, 0);
}

static int take_text(void *count, const unsigned char *text G_GNUC_UNUSED,
                     size_t length G_GNUC_UNUSED)
{
    return ++*(long *)count > 0;
}

static int take_number(void *count, const char *text, size_t length)
{
    return take_text(count, (const unsigned char *)text, length);
}

static double time_parser(const char *path)
{
    static const yajl_callbacks callbacks = {
        .yajl_number = take_number, .yajl_string = take_text, .yajl_map_key = take_text};
    static unsigned char buffer[256 << 10];
    gint64 start = g_get_monotonic_time();
    long count = 0;
    FILE *file = fopen(path, "r");
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &count);
    for (size_t length; (length = fread(buffer, 1, sizeof buffer, file)) > 0;)
        g_assert_cmpint(yajl_parse(parser, buffer, length), ==, yajl_status_ok);
    yajl_free(parser);
    fclose(file);
    return (double)(g_get_monotonic_time() - start);
}

static double time_import(const char *path, gboolean keeps_events)
{
    gint64 start = g_get_monotonic_time();
    g_autoptr(ProfHistory) history = keeps_events ? prof_history_new() : NULL;
    g_autoptr(ProfSnapshot) snapshot =
        prof_load_one(path, &(ProfLoadOptions){.history = history}, NULL);
    g_assert_nonnull(snapshot);
    return (double)(g_get_monotonic_time() - start);
}

static double peak_mib(void)
{
    return (double)proc_kib("self", "status", "VmHWM:") / 1024;
}

static bool report_one(const char *title, double figure, Goal goal)
{
    return report(title, (Spread){figure, figure, figure}, goal);
}

int main(void)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL),
                    *path = g_build_filename(folder, "trace.json", NULL);
    puts("\nReading a Chrome trace of 3,900 paths on four threads");
    write_trace(path, 128);
    time_import(path, FALSE);
    double small = peak_mib(), speeds[2][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int keeps_events = 0; keeps_events < 2; keeps_events++)
            speeds[keeps_events][round] = time_parser(path) / time_import(path, keeps_events);
    bool ok =
        report("speed against the parser alone", spread_of(speeds[0], ROUNDS), (Goal){0.5, 0.6});
    report("the same with a timeline", spread_of(speeds[1], ROUNDS), NO_GOAL);
    report_one("peak MiB for 128 MiB", small, NO_GOAL);
    write_trace(path, 1024);
    malloc_trim(0);
    g_file_set_contents_full("/proc/self/clear_refs", "5", 1, G_FILE_SET_CONTENTS_NONE, 0, NULL);
    report_one("seconds for 1 GiB", time_import(path, FALSE) / G_USEC_PER_SEC, NO_GOAL);
    ok &= report_one("its peak memory, in % of the file's size", peak_mib() / 10.24, (Goal){10, 5});
    time_import(path, TRUE);
    report_one("its peak MiB with a timeline of up to 256 MiB", peak_mib(), NO_GOAL);
    g_unlink(path);
    g_rmdir(folder);
    return !ok;
}

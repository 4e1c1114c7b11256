/* Runs a scenario with both libraries preloaded, and reads its runs as CSV. */
#pragma once

#include "support/cli.h"
#include "support/inspect.h"

#include <errno.h>
#include <unistd.h>

/* Settings are split at spaces, which the build folder's path may have. */
static inline void link_built_folder(const char *name, const char *built)
{
    g_autofree char *path = g_test_build_filename(G_TEST_BUILT, built, NULL);
    g_assert_true(symlink(path, name) == 0 || errno == EEXIST);
}

/* A library in the folder "parts" may be added at its end. */
#define PRELOADS                                                        \
    "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 PROF_KEEP=1 " \
    "LD_PRELOAD=locks/libprof-locks.so:allocations/libprof-allocations.so"

static inline void link_preloads(void)
{
    link_built_folder("locks", "../libprof/adapters/locks");
    link_built_folder("allocations", "../libprof/adapters/allocations");
    link_built_folder("parts", "adapters/preload");
}

/* It must end quietly. The file stays as out.csv, and has every run of the test so far. */
static inline GPtrArray *record_preloaded(const char *more_settings, const char *scenario)
{
    link_preloads();
    g_autofree char *settings = g_strconcat(PRELOADS, more_settings, NULL);
    g_autoptr(Program) program = program_start(scenario, settings);
    program_finish_quietly(program);
    g_autoptr(ProfSnapshot) snapshot = read_all_runs();
    g_autofree char *text = dup_as("csv", snapshot);
    g_assert_true(g_file_set_contents("out.csv", text, -1, NULL));
    return csv_read("out.csv");
}

/* The sum of a column over the rows with that path and metric. A NULL path is any. */
static inline uint64_t sum_of(const GPtrArray *rows, const char *path, const char *metric,
                              const char *column)
{
    uint64_t sum = 0;
    for (guint i = 0; i < rows->len; i++) {
        GHashTable *row = rows->pdata[i];
        if ((!path || g_str_equal(g_hash_table_lookup(row, "path"), path)) &&
            g_str_equal(g_hash_table_lookup(row, "metric"), metric))
            sum += g_ascii_strtoull(g_hash_table_lookup(row, column), NULL, 10);
    }
    return sum;
}

static inline bool skip_if_sanitized(const char *reason)
{
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
    g_test_skip(reason);
    return true;
#else
    (void)reason;
    return false;
#endif
}

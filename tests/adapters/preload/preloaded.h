/* Runs a scenario under prof-cli with both libraries, and reads its CSV file. */
#pragma once

#include "support/cli.h"
#include "support/inspect.h"

#define PARTS "\"$G_TEST_BUILDDIR\"/adapters/preload/"
#define WITH_BOTH "run --with locks,allocations "

/* It must succeed with no warning. The file stays as out.csv. */
static inline GPtrArray *record_preloaded(const char *variables, const char *scenario)
{
    g_autofree char *arguments =
        g_strconcat(WITH_BOTH "-o out.csv -- \"$0\" --scenario ", scenario, NULL);
    g_auto(Result) result = cli_with(variables, arguments);
    if (result.status != 0 || strstr(result.errors, "libprof: "))
        g_error("%s", result.errors);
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

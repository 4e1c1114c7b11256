/* Errors for input that cannot be read, and the limits that all readers share. */
#pragma once

#include <gio/gio.h>

#define PROF_MAX_PATHS 1000000 /* in a CSV file */
#define PROF_MAX_MERGED_PATHS (2 * PROF_MAX_PATHS)
#define PROF_MAX_RUNS 100000
#define PROF_MAX_METRICS 2048
#define PROF_MAX_LOSSES 1024 /* for each run */

/* Sets G_IO_ERROR_INVALID_DATA. It evaluates to FALSE, so that it can be returned. */
#define prof_set_invalid_data(error, ...)                                     \
    __extension__({                                                           \
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, __VA_ARGS__); \
        FALSE;                                                                \
    })

/* Errors for input that cannot be read, and the limits that all readers share. */
#pragma once

#include "snapshot/output/file-limits.h"

#include <gio/gio.h>

/* In a .prof file or a stream. */
#define PROF_MAX_ORIGINS ((size_t)4 * PROF_MAX_PATHS)
#define PROF_MAX_SERIES_TEXT_MIB 256
/* Of a snapshot in memory, since a stream could add a little with each update, for ever. */
#define PROF_MAX_UNPACKED_MIB 4096

/* Sets G_IO_ERROR_INVALID_DATA. It evaluates to FALSE, so that it can be returned. */
#define prof_set_invalid_data(error, ...)                                     \
    __extension__({                                                           \
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, __VA_ARGS__); \
        FALSE;                                                                \
    })

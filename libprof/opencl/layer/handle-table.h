/* What the layer remembers about the program's objects, by their handles.
 *
 * The driver alone knows when an object is gone. So an entry stays until its handle is given to a
 * new object or, in a full table, until it has gone unused for longest. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    PROF_HANDLES_QUEUES,
    PROF_HANDLES_COMMAND_BUFFERS,
    PROF_HANDLES_PROGRAMS,
    PROF_HANDLES_KERNELS,
    PROF_HANDLES_MAPPINGS,
    PROF_HANDLES_KIND_COUNT,
} ProfHandleKind;

/* Stores a copy of `info`, in place of any that the handle has. */
void prof_handle_table_put(ProfHandleKind kind, const void *handle, const void *info, size_t size);
void prof_handle_table_drop(ProfHandleKind kind, const void *handle);

/* Copies at most `size` bytes of the entry to `info`. False if the handle has none. */
bool prof_handle_table_get(ProfHandleKind kind, const void *handle, void *info, size_t size);

/* Keeps the tables consistent across fork(). The child loses the kernels' entries, which refer to
 * the parent's segment. */
void prof_handle_table_watch_forks(void);

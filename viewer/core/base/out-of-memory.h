/* Ends the process when libprof's snapshot code runs out of memory. That code returns an error,
 * since it also runs inside profiled programs. The viewer aborts, as GLib does. */
#pragma once

#include "snapshot/model/snapshot.h"

#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfSnapshot, prof_snapshot_free)

/* `leave` is called in place of the abort, and must not return. Set it before any thread starts. */
void prof_on_out_of_memory(void (*leave)(void));

G_NORETURN void prof_run_out_of_memory(void);

static inline void prof_abort_if_false(bool succeeded)
{
    if (!succeeded)
        prof_run_out_of_memory();
}

/* For a call that returns 0 or -ENOMEM. */
static inline void prof_abort_if_error(int result)
{
    prof_abort_if_false(result == 0);
}

/* Returns `allocated`. */
static inline gpointer prof_abort_if_null(gpointer allocated)
{
    prof_abort_if_false(allocated != NULL);
    return allocated;
}

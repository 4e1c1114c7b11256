/* Aborts when libprof's snapshot code runs out of memory. That code returns an error, since it also
 * runs inside profiled programs; the viewer and prof-cli abort, as GLib does. */
#pragma once

#include "snapshot/model/snapshot.h"

#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfSnapshot, prof_snapshot_free)

static inline void prof_abort_if_false(bool succeeded)
{
    if (!succeeded)
        g_error("Out of memory while reading a snapshot");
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

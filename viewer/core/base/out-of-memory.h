/* The snapshot code reports a lack of memory, for its host's sake. Our programs end, as GLib does.
 */
#pragma once

#include "snapshot/model/snapshot.h"

#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfSnapshot, prof_snapshot_free)

static inline void prof_expect_true(bool succeeded)
{
    if (!succeeded)
        g_error("Out of memory while reading a snapshot");
}

/* For a call that returns 0 or -ENOMEM. */
static inline void prof_expect_success(int result)
{
    prof_expect_true(result == 0);
}

/* Returns `allocated`. */
static inline gpointer prof_expect_memory(gpointer allocated)
{
    prof_expect_true(allocated != NULL);
    return allocated;
}

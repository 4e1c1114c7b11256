/* Maps a segment for reading, with errors that a user can act on. */
#pragma once

#include "snapshot/read/read-run.h"

#include <gio/gio.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProfSegmentView, prof_segment_view_close)

static inline gboolean prof_is_segment_path(const char *path)
{
    return g_str_has_suffix(path, PROF_SEG_SUFFIX);
}

/* Opens `view`, guarded against the truncation of its file. Close the view even after a failure. */
gboolean prof_segment_open(ProfSegmentView *view, const char *path, GError **error);

/* The same for a file that is open already. `fd` is (transfer full), or -1 with errno set. `path`
 * is only for messages. */
gboolean prof_segment_open_descriptor(ProfSegmentView *view, int fd, const char *path,
                                      GError **error);

#include "core/discovery/open-segment.h"

#include "core/discovery/truncation-guard.h"

#include <errno.h>
#include <glib/gi18n.h>

static gboolean guard_or_explain(ProfSegmentView *view, int result, const char *path,
                                 GError **error)
{
    if (result == 0) {
        prof_truncation_guard_add(view);
        return TRUE;
    }

    g_autofree char *name = g_filename_display_name(path);
    if (result == -EPROTONOSUPPORT)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                    _("“%s” needs a newer libprof: it has format version %u, and this one reads "
                      "up to version %u"),
                    name, view->version, PROF_SEG_VERSION);
    else if (result == -EBADMSG)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                    _("“%s” is not a libprof segment, or its header is damaged"), name);
    else
        g_set_error(error, G_IO_ERROR, g_io_error_from_errno(-result), _("Cannot open “%s”: %s"),
                    name, g_strerror(-result));
    return FALSE;
}

gboolean prof_segment_open(ProfSegmentView *view, const char *path, GError **error)
{
    return guard_or_explain(view, prof_segment_view_open(view, path), path, error);
}

gboolean prof_segment_open_descriptor(ProfSegmentView *view, int fd, const char *path,
                                      GError **error)
{
    return guard_or_explain(view, prof_segment_view_open_descriptor(view, fd), path, error);
}

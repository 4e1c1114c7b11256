#include "core/launch/preload.h"

#include "core/base/own-files.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

static void prepend(GStrv *environment, const char *variable, const char *entry)
{
    const char *old = g_environ_getenv(*environment, variable);
    g_autofree char *list = g_strconcat(entry, old && *old ? ":" : NULL, old, NULL);
    *environment = g_environ_setenv(*environment, variable, list, TRUE);
}

gboolean prof_preload_library(const char *feature, const char *library, const char *built,
                              GStrv *environment, GError **error)
{
    g_autofree char *path = prof_own_file_find(library, LAYER_FROM_BINDIR, built);
    if (!path) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                    _("--with %s needs %s, which is missing: install libprof again"), feature,
                    library);
        return FALSE;
    }
    /* Spaces separate the entries of LD_PRELOAD, but not those of LD_LIBRARY_PATH. */
    gboolean has_space = strchr(path, ' ') != NULL;
    if (strpbrk(path, has_space ? ":;" : ":")) {
        g_autofree char *shown = g_filename_display_name(path);
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_FILENAME,
                    _("--with %s cannot preload “%s”: move it to a path with no “:” or “;”"),
                    feature, shown);
        return FALSE;
    }
    if (has_space) {
        g_autofree char *folder = g_path_get_dirname(path);
        prepend(environment, "LD_LIBRARY_PATH", folder);
    }
    prepend(environment, "LD_PRELOAD", has_space ? library : path);
    /* Otherwise AddressSanitizer refuses to run behind a preload. */
    prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    return TRUE;
}

gboolean prof_features_need_preload(ProfFeatures features)
{
    for (const ProfFeature *each = prof_features; each->name; each++)
        if (each->library && features & prof_feature_bit(each))
            return TRUE;
    return FALSE;
}

gboolean prof_preload_features(ProfFeatures features, GStrv *environment, GError **error)
{
    for (const ProfFeature *each = prof_features; each->name; each++)
        if (each->library && features & prof_feature_bit(each) &&
            !prof_preload_library(each->name, each->library, each->built_in, environment, error))
            return FALSE;
    return TRUE;
}

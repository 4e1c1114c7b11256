#include "core/launch/preload.h"

#include "core/base/own-files.h"
#include "segment/launcher.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

static void prepend(GStrv *environment, const char *variable, const char *entry)
{
    const char *old = g_environ_getenv(*environment, variable);
    g_autofree char *list = g_strconcat(entry, old && *old ? ":" : NULL, old, NULL);
    *environment = g_environ_setenv(*environment, variable, list, TRUE);
}

static char *find_library(const char *feature, const char *library, const char *built,
                          GError **error)
{
    char *path = prof_own_file_find(library, LAYER_FROM_BINDIR, built);
    if (!path)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                    _("--with %s needs %s, which is missing: install libprof again"), feature,
                    library);
    return path;
}

gboolean prof_preload_library(const char *feature, const char *library, const char *built,
                              GStrv *environment, GError **error)
{
    g_autofree char *path = find_library(feature, library, built, error);
    if (!path)
        return FALSE;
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

static gboolean is_preloaded(const ProfFeature *feature, ProfFeatures features)
{
    return feature->library && !*feature->tool_variables && features & prof_feature_bit(feature);
}

gboolean prof_features_need_preload(ProfFeatures features)
{
    for (const ProfFeature *each = prof_features; each->name; each++)
        if (is_preloaded(each, features) && !each->is_adapter)
            return TRUE;
    return FALSE;
}

gboolean prof_preload_features(ProfFeatures features, GStrv *environment, GError **error)
{
    for (const ProfFeature *each = prof_features; each->name; each++)
        if (is_preloaded(each, features) &&
            !prof_preload_library(each->name, each->library, each->built_in, environment, error))
            return FALSE;
    return TRUE;
}

/* A value that an outer launcher has set is not the user's. */
static const char *find_taken_variable(const ProfFeature *tool, GStrv environment)
{
    for (const char *const *variable = tool->tool_variables; *variable; variable++) {
        const char *value = g_environ_getenv(environment, *variable);
        if (value && *value && !g_str_has_suffix(value, tool->library))
            return *variable;
    }
    return NULL;
}

gboolean prof_offer_tools(ProfFeatures features, GStrv *environment, GPtrArray *notices,
                          GError **error)
{
    g_autoptr(GString) unasked = g_string_new(NULL);
    for (const ProfFeature *each = prof_features; each->name; each++) {
        if (!*each->tool_variables || !(features & prof_feature_bit(each)))
            continue;
        const char *taken = find_taken_variable(each, *environment);
        if (taken) {
            g_ptr_array_add(
                notices, g_strdup_printf(
                             _("%s is set for another tool, so libprof records nothing from %s."),
                             taken, each->title));
            continue;
        }
        gboolean is_named = (features & PROF_FEATURES_NAMED(prof_feature_bit(each))) != 0;
        g_autofree char *path =
            find_library(each->name, each->library, each->built_in, is_named ? error : NULL);
        if (!path && is_named)
            return FALSE;
        for (const char *const *variable = each->tool_variables; path && *variable; variable++)
            *environment = g_environ_setenv(*environment, *variable, path, TRUE);
        if (!is_named)
            g_string_append_printf(unasked, "%s%s", unasked->len > 0 ? "," : "", each->name);
    }
    *environment = g_environ_setenv(*environment, PROF_UNASKED_VARIABLE, unasked->str, TRUE);
    return TRUE;
}

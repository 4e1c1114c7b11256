#include "ui/common/settings.h"

#include "core/base/own-files.h"

static GSettingsSchema *look_up(GSettingsSchemaSource *source)
{
    return source ? g_settings_schema_source_lookup(source, "org.libprof.ProfViewer", TRUE) : NULL;
}

static GSettings *load(void)
{
    g_autofree char *file = prof_own_file_find("gschemas.compiled", SCHEMAS_FROM_BINDIR, "data");
    g_autofree char *folder = file ? g_path_get_dirname(file) : NULL;
    GSettingsSchemaSource *usual = g_settings_schema_source_get_default();
    GSettingsSchemaSource *own =
        folder ? g_settings_schema_source_new_from_directory(folder, usual, FALSE, NULL) : NULL;
    g_autoptr(GSettingsSchema) schema = look_up(own ? own : usual);
    g_clear_pointer(&own, g_settings_schema_source_unref);
    return schema ? g_settings_new_full(schema, NULL, NULL) : NULL;
}

GSettings *prof_settings(void)
{
    static GSettings *settings;
    if (!settings)
        settings = load();
    return settings;
}

void prof_settings_watch(const char *key, GCallback changed, gpointer owner)
{
    g_autofree char *signal = g_strconcat("changed::", key, NULL);
    g_signal_connect_object(prof_settings(), signal, changed, owner, G_CONNECT_SWAPPED);
    /* GSettings emits "changed" only for keys that have been read. */
    g_variant_unref(g_settings_get_value(prof_settings(), key));
}

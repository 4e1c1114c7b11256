#include "ui/app/preferences.h"

#include "ui/common/sandbox.h"
#include "ui/common/settings.h"

static const char *const schemes[] = {"system", "light", "dark"};

static gboolean scheme_to_position(GValue *position, GVariant *scheme, gpointer data G_GNUC_UNUSED)
{
    for (guint i = 0; i < G_N_ELEMENTS(schemes); i++)
        if (g_str_equal(schemes[i], g_variant_get_string(scheme, NULL)))
            g_value_set_uint(position, i);
    return TRUE;
}

static GVariant *position_to_scheme(const GValue *position, const GVariantType *type G_GNUC_UNUSED,
                                    gpointer data G_GNUC_UNUSED)
{
    return g_variant_new_string(schemes[g_value_get_uint(position) % G_N_ELEMENTS(schemes)]);
}

void prof_preferences_show(GtkWindow *parent)
{
    g_autoptr(GtkBuilder) builder =
        gtk_builder_new_from_resource("/org/libprof/ProfViewer/app/preferences.ui");
    g_settings_bind(prof_settings(), "history-size",
                    gtk_builder_get_object(builder, "history_size"), "value",
                    G_SETTINGS_BIND_DEFAULT);
    g_settings_bind(prof_settings(), "editor", gtk_builder_get_object(builder, "editor"), "text",
                    G_SETTINGS_BIND_DEFAULT);
    gtk_widget_set_visible(GTK_WIDGET(gtk_builder_get_object(builder, "editor_group")),
                           !prof_is_sandboxed());
    g_settings_bind_with_mapping(
        prof_settings(), "color-scheme", gtk_builder_get_object(builder, "color_scheme"),
        "selected", G_SETTINGS_BIND_DEFAULT, scheme_to_position, position_to_scheme, NULL, NULL);
    GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(builder, "window"));
    gtk_window_set_transient_for(window, parent);
    gtk_window_present(window);
}

#include "ui/common/chart.h"

#include "core/formats/export.h"
#include "ui/common/context-menu.h"
#include "ui/common/drawing.h"
#include "ui/common/file-dialog.h"
#include "ui/common/messages.h"

#include <glib/gi18n.h>

#define PICTURE_SCALE 2
#define PICTURE_MARGIN 12

static GdkTexture *render_picture(GtkWidget *chart)
{
    graphene_rect_t area = GRAPHENE_RECT_INIT(0, 0, (float)gtk_widget_get_width(chart),
                                              (float)gtk_widget_get_height(chart)),
                    in_view;
    GtkWidget *parent = gtk_widget_get_parent(chart);
    if (GTK_IS_VIEWPORT(parent) && gtk_widget_compute_bounds(parent, chart, &in_view))
        graphene_rect_intersection(&area, &in_view, &area);
    graphene_rect_t with_margin;
    graphene_rect_inset_r(&area, -PICTURE_MARGIN, -PICTURE_MARGIN, &with_margin);

    GtkSnapshot *snapshot = gtk_snapshot_new();
    GdkRGBA background = prof_color_named(chart, "view_bg_color");
    gtk_snapshot_scale(snapshot, PICTURE_SCALE, PICTURE_SCALE);
    gtk_snapshot_append_color(snapshot, &background, &with_margin);
    gtk_snapshot_push_clip(snapshot, &area);
    GTK_WIDGET_GET_CLASS(chart)->snapshot(chart, snapshot);
    gtk_snapshot_pop(snapshot);
    g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(snapshot);
    return gsk_renderer_render_texture(gtk_native_get_renderer(gtk_widget_get_native(chart)), node,
                                       NULL);
}

static void copy(GtkWidget *chart, const char *action G_GNUC_UNUSED, GVariant *data G_GNUC_UNUSED)
{
    g_autoptr(GdkTexture) picture = render_picture(chart);
    gdk_clipboard_set_texture(gtk_widget_get_clipboard(chart), picture);
    prof_show_toast(chart, _("Picture copied"));
}

static int write_png(FILE *out, void *picture)
{
    g_autoptr(GBytes) png = gdk_texture_save_to_png_bytes(picture);
    fwrite(g_bytes_get_data(png, NULL), 1, g_bytes_get_size(png), out);
    return 0;
}

static gboolean write_picture(const char *path, gpointer picture, ProfJob *job G_GNUC_UNUSED,
                              GError **error)
{
    return prof_export_save_with(write_png, picture, path, error);
}

static void on_saved(GtkWidget *chart, const char *name, gpointer picture)
{
    if (name)
        prof_show_toast(chart, _("Saved “%s”"), name);
    g_object_unref(picture);
}

static void save(GtkWidget *chart, const char *action G_GNUC_UNUSED, GVariant *data G_GNUC_UNUSED)
{
    prof_file_dialog_run(chart, &(ProfFileRequest){.title = _("Export Picture"),
                                                   .filter_name = _("PNG Pictures"),
                                                   .suffix = "png",
                                                   .stem = gtk_widget_get_css_name(chart),
                                                   .error_heading = _("Picture Not Saved"),
                                                   .work = write_picture,
                                                   .finish = on_saved,
                                                   .data = render_picture(chart)});
}

void prof_chart_class_init(GtkWidgetClass *class, const char *css_name)
{
    gtk_widget_class_set_css_name(class, css_name);
    gtk_widget_class_set_accessible_role(class, GTK_ACCESSIBLE_ROLE_IMG);
    gtk_widget_class_install_action(class, "chart.copy", NULL, copy);
    gtk_widget_class_install_action(class, "chart.save", NULL, save);
    gtk_widget_class_add_binding_action(class, GDK_KEY_c, GDK_CONTROL_MASK, "chart.copy", NULL);
}

void prof_chart_init(GtkWidget *chart, const char *title)
{
    gtk_widget_set_focusable(chart, TRUE);
    gtk_widget_set_has_tooltip(chart, TRUE);
    gtk_widget_add_css_class(chart, "chart");
    gtk_accessible_update_property(GTK_ACCESSIBLE(chart), GTK_ACCESSIBLE_PROPERTY_LABEL, title, -1);
    g_autoptr(GMenu) menu = g_menu_new();
    g_menu_append(menu, _("_Copy Picture"), "chart.copy");
    g_menu_append(menu, _("_Export Picture…"), "chart.save");
    prof_context_menu_attach(chart, G_MENU_MODEL(menu));
    g_object_set_data(G_OBJECT(chart), "chart-menu", menu);
}

void prof_chart_add_menu(GtkWidget *chart, GMenuModel *section)
{
    g_menu_prepend_section(g_object_get_data(G_OBJECT(chart), "chart-menu"), NULL, section);
}

static void add_controller(GtkWidget *chart, gpointer controller, const char *const signals[2],
                           const GCallback handlers[2])
{
    for (int i = 0; i < 2; i++)
        if (handlers[i])
            g_signal_connect_swapped(controller, signals[i], handlers[i], chart);
    gtk_widget_add_controller(chart, controller);
}

void prof_chart_connect(GtkWidget *chart, const ProfChartInput *input)
{
    add_controller(chart, gtk_event_controller_motion_new(), (const char *[]){"motion", "leave"},
                   (GCallback[]){input->motion, input->leave});
    add_controller(chart, gtk_gesture_click_new(), (const char *[]){"pressed", "released"},
                   (GCallback[]){input->pressed, input->released});
    add_controller(chart, gtk_event_controller_key_new(), (const char *[]){"key-pressed", NULL},
                   (GCallback[]){input->key_pressed, NULL});
}

static GtkWidget *find_first(GtkWidget *widget)
{
    GtkWidget *found = gtk_widget_has_css_class(widget, "chart") ? widget : NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
         child = gtk_widget_get_next_sibling(child))
        if (gtk_widget_get_mapped(child))
            found = find_first(child);
    return found;
}

GtkWidget *prof_chart_find(GtkWidget *widget)
{
    GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(widget));
    gboolean is_chart =
        focus && gtk_widget_get_mapped(focus) && gtk_widget_has_css_class(focus, "chart");
    return is_chart ? focus : find_first(widget);
}

void prof_chart_describe(gpointer chart, const char *text)
{
    gtk_accessible_update_property(chart, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text ? text : "",
                                   -1);
}

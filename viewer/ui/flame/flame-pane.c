#include "ui/flame/flame-pane.h"

#include "core/view/display-text.h"
#include "ui/flame/fitted-height.h"
#include "ui/flame/flame.h"

#include <glib/gi18n.h>

#define MAX_CRUMBS 4

struct _ProfFlamePane {
    GtkBox parent_instance;
    GtkBox *trail;
    GtkLabel *hint;
    GtkScrolledWindow *scroller;
    ProfFlame *flame;
};

G_DEFINE_FINAL_TYPE(ProfFlamePane, prof_flame_pane, GTK_TYPE_BOX)

static void on_crumb_clicked(ProfFlamePane *self, GObject *button)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->flame));
    prof_flame_zoom_to(self->flame, g_object_get_data(button, "view-node"));
}

static void prepend_crumb(ProfFlamePane *self, ProfViewNode *view_node, const char *text)
{
    gboolean is_last = gtk_widget_get_first_child(GTK_WIDGET(self->trail)) == NULL;
    if (!is_last)
        gtk_box_prepend(self->trail, g_object_new(GTK_TYPE_LABEL, "label", "›", "css-classes",
                                                  (const char *[]){"dim-label", NULL}, NULL));
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_END,
                                    "max-width-chars", 22, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE, NULL);
    if (!is_last)
        gtk_widget_add_css_class(label, "dim-label");
    g_object_set_data(G_OBJECT(button), "view-node", view_node);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_crumb_clicked), self);
    gtk_box_prepend(self->trail, button);
}

static void on_zoom_changed(ProfFlamePane *self)
{
    for (GtkWidget *crumb; (crumb = gtk_widget_get_first_child(GTK_WIDGET(self->trail)));)
        gtk_box_remove(self->trail, crumb);

    ProfViewNode *zoom = prof_flame_get_zoom(self->flame), *view_node = zoom;
    for (int count = 1; view_node && view_node->root && count <= MAX_CRUMBS;
         count++, view_node = view_node->parent) {
        g_autofree char *name = prof_text_of_name(view_node);
        prepend_crumb(self, view_node,
                      count == MAX_CRUMBS && view_node != view_node->root ? "…" : name);
    }
    prepend_crumb(self, NULL, _("Whole Program"));
    gtk_label_set_text(self->hint,
                       zoom ? _("Press Esc to zoom out") : _("Double-click to zoom in"));
}

/* Not in a zoom, which would move the table at each double click. */
static void fit_height(ProfFlamePane *self)
{
    GtkWidget *parent = gtk_widget_get_parent(GTK_WIDGET(self));
    if (GTK_IS_PANED(parent) && !prof_flame_get_zoom(self->flame))
        prof_fit_height(GTK_PANED(parent));
}

static void reveal_selection(ProfFlamePane *self, ProfSession *session)
{
    graphene_rect_t area;
    if (gtk_widget_get_height(GTK_WIDGET(self->flame)) > 0 &&
        prof_flame_get_node_area(self->flame, prof_session_get_selection(session), &area))
        gtk_adjustment_clamp_page(gtk_scrolled_window_get_vadjustment(self->scroller),
                                  area.origin.y, area.origin.y + area.size.height + 4);
}

void prof_flame_pane_set_session(ProfFlamePane *self, ProfSession *session)
{
    prof_flame_set_session(self->flame, session);
    g_signal_connect_object(session, "selection-changed", G_CALLBACK(reveal_selection), self,
                            G_CONNECT_SWAPPED);
}

gboolean prof_flame_pane_zoom_back(ProfFlamePane *self)
{
    return gtk_widget_get_mapped(GTK_WIDGET(self)) && prof_flame_zoom_back(self->flame);
}

static void prof_flame_pane_class_init(ProfFlamePaneClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    g_type_ensure(PROF_TYPE_FLAME);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/flame/flame-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfFlamePane, trail);
    gtk_widget_class_bind_template_child(widget_class, ProfFlamePane, hint);
    gtk_widget_class_bind_template_child(widget_class, ProfFlamePane, scroller);
    gtk_widget_class_bind_template_child(widget_class, ProfFlamePane, flame);
    gtk_widget_class_bind_template_callback(widget_class, on_zoom_changed);
    gtk_widget_class_bind_template_callback(widget_class, fit_height);
}

static void prof_flame_pane_init(ProfFlamePane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_object(gtk_scrolled_window_get_vadjustment(self->scroller), "notify",
                            G_CALLBACK(gtk_widget_queue_draw), self->flame, G_CONNECT_SWAPPED);
    on_zoom_changed(self);
}

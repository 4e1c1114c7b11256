#include "ui/common/bar.h"

#include "ui/common/drawing.h"

#include <math.h>

#define RADIUS 2.5F
#define STEPS 200 /* finer changes cannot be seen, and are not worth a redraw */

struct _ProfBar {
    GtkWidget parent_instance;
    const ProfViewNode *view_node;
    double fraction;
    guint palette_version;
};

G_DEFINE_FINAL_TYPE(ProfBar, prof_bar, GTK_TYPE_WIDGET)

static void prof_bar_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    ProfBar *self = PROF_BAR(widget);
    if (!self->view_node)
        return;
    float width = (float)gtk_widget_get_width(widget),
          height = (float)gtk_widget_get_height(widget);
    float filled = ceilf(width * (float)self->fraction);
    float x = gtk_widget_get_direction(widget) == GTK_TEXT_DIR_RTL ? width - filled : 0;
    GdkRGBA trough = prof_color_of_text(widget, 0.08F);
    GdkRGBA color = prof_color_of(self->view_node, PROF_SHADE_STRONG);
    if (filled < width)
        prof_draw_rounded(snapshot, &GRAPHENE_RECT_INIT(0, 0, width, height), RADIUS, &trough);
    prof_draw_box(snapshot, self->view_node, &GRAPHENE_RECT_INIT(x, 0, filled, height), RADIUS,
                  &color);
}

void prof_bar_set(ProfBar *self, const ProfViewNode *view_node, double fraction)
{
    if (isnan(fraction))
        view_node = NULL;
    fraction = view_node ? ceil(CLAMP(fraction, 0, 1) * STEPS) / STEPS : 0;
    guint palette_version = view_node ? prof_view_node_get_palette(view_node)->version : 0;
    if (view_node != self->view_node || fraction != self->fraction ||
        palette_version != self->palette_version)
        gtk_widget_queue_draw(GTK_WIDGET(self));
    self->view_node = view_node;
    self->fraction = fraction;
    self->palette_version = palette_version;
}

static void prof_bar_class_init(ProfBarClass *class)
{
    GTK_WIDGET_CLASS(class)->snapshot = prof_bar_snapshot;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "bar");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void prof_bar_init(ProfBar *self)
{
    gtk_widget_set_valign(GTK_WIDGET(self), GTK_ALIGN_CENTER);
}

GtkWidget *prof_bar_new(const char *style_class)
{
    GtkWidget *self = g_object_new(PROF_TYPE_BAR, NULL);
    gtk_widget_add_css_class(self, style_class);
    return self;
}

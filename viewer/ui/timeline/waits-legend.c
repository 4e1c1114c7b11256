#include "ui/timeline/waits-legend.h"

#include "core/view/sample-text.h"
#include "ui/common/drawing.h"

#include <glib/gi18n.h>

#define SWATCH_SIZE 10

struct _ProfWaitsLegend {
    GtkBox parent_instance;
    GtkWidget *estimate;
    ProfSampleSource source;
};

G_DEFINE_FINAL_TYPE(ProfWaitsLegend, prof_waits_legend, GTK_TYPE_BOX)

static void draw_swatch(GtkDrawingArea *swatch, cairo_t *cairo, int width G_GNUC_UNUSED,
                        int height G_GNUC_UNUSED, gpointer state)
{
    const ProfWaitsLegend *self = PROF_WAITS_LEGEND(gtk_widget_get_parent(GTK_WIDGET(swatch)));
    GdkRGBA color = prof_color_of_wait(GPOINTER_TO_INT(state), self->source);
    gdk_cairo_set_source_rgba(cairo, &color);
    cairo_paint(cairo);
}

static GtkWidget *append_label(ProfWaitsLegend *self, const char *text, const char *tooltip)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "tooltip-text", tooltip,
                                    "ellipsize", PANGO_ELLIPSIZE_END, "margin-end", 6, NULL);
    gtk_box_append(GTK_BOX(self), label);
    return label;
}

static void append_entry(ProfWaitsLegend *self, ProfThreadState state, const char *tooltip)
{
    GtkWidget *swatch = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_SIZE,
                                     "content-height", SWATCH_SIZE, "valign", GTK_ALIGN_CENTER,
                                     "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(swatch), draw_swatch, GINT_TO_POINTER(state),
                                   NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify",
                            G_CALLBACK(gtk_widget_queue_draw), swatch, G_CONNECT_SWAPPED);
    gtk_box_append(GTK_BOX(self), swatch);
    append_label(self, prof_text_of_state(state), tooltip);
}

void prof_waits_legend_show(ProfWaitsLegend *self, ProfSampleSource source)
{
    self->source = source;
    gtk_widget_set_visible(GTK_WIDGET(self), source != PROF_SAMPLED_NEVER);
    gtk_widget_set_visible(self->estimate, source == PROF_SAMPLED_BY_TIMER);
}

static void prof_waits_legend_class_init(ProfWaitsLegendClass *class G_GNUC_UNUSED)
{
}

static void prof_waits_legend_init(ProfWaitsLegend *self)
{
    gtk_box_set_spacing(GTK_BOX(self), 4);
    gtk_widget_add_css_class(GTK_WIDGET(self), "caption");
    append_entry(self, PROF_THREAD_BLOCKED,
                 _("The thread slept, or waited for a lock, input or output"));
    append_entry(self, PROF_THREAD_RUNNABLE,
                 _("The thread could have run, but others had the processors"));
    self->estimate =
        append_label(self, _("≈ estimates"), _("Estimated by looking about every 10 ms"));
    gtk_widget_add_css_class(self->estimate, "dim-label");
    prof_waits_legend_show(self, PROF_SAMPLED_NEVER);
}

#include "ui/histogram/histogram.h"

#include "base/hash.h"
#include "core/view/display-text.h"
#include "ui/common/chart.h"
#include "ui/common/jump.h"
#include "ui/common/settings.h"
#include "ui/histogram/histogram-paint.h"

#include <glib/gi18n.h>

#define NO_BAR G_MAXUINT
#define REACH_PIXELS 4 /* the pointer counts as on a bar from this far beside it */

struct _ProfHistogram {
    GtkWidget parent_instance;
    ProfSession *session;
    ProfViewNode *view_node;
    uint64_t figures_hash;  /* so that unchanged figures are not redrawn */
    ProfHistogramPlot plot; /* as last drawn */
    guint current;          /* the bar under the pointer, or that the keys have reached */
};

G_DEFINE_FINAL_TYPE(ProfHistogram, prof_histogram, GTK_TYPE_WIDGET)

static gboolean has_bars(ProfHistogram *self)
{
    return self->view_node && self->view_node->node && self->view_node->node->figures->buckets;
}

static const ProfBucket *nth_bar(ProfHistogram *self, guint number)
{
    if (!has_bars(self) || number >= prof_histogram_count_bars(&self->plot.layout))
        return NULL;
    const ProfBucket *bar = prof_histogram_bar(&self->plot.layout, number);
    return bar->count > 0 ? bar : NULL;
}

static char *describe_bar(ProfHistogram *self, const ProfBucket *bar)
{
    ProfScale scale = self->plot.layout.scale;
    g_autofree char *calls = prof_text_of_calls(self->view_node->node, bar->count);
    /* Translators: the first is a number of calls, such as "12 calls"; the others are durations. */
    return g_strdup_printf(_("%s from %s to %s"), calls,
                           prof_format_amount((double)bar->low, scale).text,
                           prof_format_amount((double)bar->high, scale).text);
}

static void prof_histogram_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    ProfHistogram *self = PROF_HISTOGRAM(widget);
    g_auto(ProfPainter) painter = prof_painter_start(widget, snapshot);
    if (!has_bars(self)) {
        float width = prof_paint_measure(&painter, _("No call has ended yet"));
        prof_paint_put(&painter, (painter.width - width) / 2,
                       (painter.height - painter.line_height) / 2, &painter.dim);
        return;
    }
    const ProfHistogramPlot *plot = &self->plot;
    prof_histogram_paint(&self->plot, &painter, self->view_node,
                         g_settings_get_boolean(prof_settings(), "logarithmic"));
    const ProfBucket *bar = nth_bar(self, self->current);
    if (bar) {
        float from, to;
        prof_histogram_plot_span(plot, bar, &from, &to);
        GdkRGBA shade = prof_color_of_text(widget, 0.22F);
        prof_paint_fill(&painter, &shade, from - 1, plot->top, to - from + 1,
                        plot->bottom - plot->top);
    }
}

static guint bar_at(ProfHistogram *self, double x)
{
    guint nearest = NO_BAR;
    double nearest_distance = REACH_PIXELS;
    for (guint i = 0; i < prof_histogram_count_bars(&self->plot.layout); i++) {
        if (!nth_bar(self, i))
            continue;
        float from, to;
        prof_histogram_plot_span(&self->plot, nth_bar(self, i), &from, &to);
        double distance = MAX(from - x, x - to);
        if (distance < nearest_distance) {
            nearest_distance = distance;
            nearest = i;
        }
    }
    return nearest;
}

static void make_current(ProfHistogram *self, guint number)
{
    if (number == self->current)
        return;
    self->current = number;
    const ProfBucket *bar = nth_bar(self, number);
    g_autofree char *description = bar ? describe_bar(self, bar) : NULL;
    prof_chart_describe(self, description);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self),
                                    bar && prof_can_jump_from(self->view_node) ? "pointer" : NULL);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean prof_histogram_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                             GtkTooltip *tooltip)
{
    ProfHistogram *self = PROF_HISTOGRAM(widget);
    const ProfBucket *bar = nth_bar(self, by_keyboard ? self->current : bar_at(self, x));
    if (!bar)
        return FALSE;
    g_autofree char *calls = describe_bar(self, bar);
    g_autofree char *text = g_strjoin(
        "\n", calls,
        prof_can_jump_from(self->view_node) ? _("Click to see one on the timeline") : NULL, NULL);
    gtk_tooltip_set_text(tooltip, text);
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 2, y - 8, 4, 16});
    return TRUE;
}

static void on_motion(ProfHistogram *self, double x)
{
    make_current(self, bar_at(self, x));
}

static void on_leave(ProfHistogram *self)
{
    make_current(self, NO_BAR);
}

static void jump_from(ProfHistogram *self, guint number)
{
    const ProfBucket *bar = nth_bar(self, number);
    if (bar)
        prof_jump_to_bar(GTK_WIDGET(self), self->session, self->view_node, bar);
}

static void on_released(ProfHistogram *self, int presses G_GNUC_UNUSED, double x)
{
    jump_from(self, bar_at(self, x));
}

static gboolean on_key_pressed(ProfHistogram *self, guint key, guint code G_GNUC_UNUSED,
                               GdkModifierType modifiers)
{
    gboolean is_enter = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter;
    int step =
        (key == GDK_KEY_Right || key == GDK_KEY_Home) - (key == GDK_KEY_Left || key == GDK_KEY_End);
    if ((!step && !is_enter) || (modifiers & gtk_accelerator_get_default_mod_mask()))
        return FALSE;
    if (is_enter) {
        jump_from(self, self->current);
        return TRUE;
    }
    int count = (int)prof_histogram_count_bars(&self->plot.layout);
    gboolean starts_over = key == GDK_KEY_Home || key == GDK_KEY_End || self->current == NO_BAR;
    int number = !starts_over ? (int)self->current + step : step > 0 ? 0 : count - 1;
    while (number >= 0 && number < count && !nth_bar(self, (guint)number))
        number += step;
    if (number >= 0 && number < count)
        make_current(self, (guint)number);
    return TRUE;
}

static uint64_t hash_figures(uint64_t hash, const ProfNode *node)
{
    return node ? prof_hash_word(prof_hash_word(hash, node->figures->count),
                                 (uint64_t)node->figures->total)
                : hash;
}

void prof_histogram_show(ProfHistogram *self, ProfSession *session, ProfViewNode *view_node)
{
    const ProfNode *node = view_node ? view_node->node : NULL;
    uint64_t figures_hash = hash_figures(
        node && prof_node_tree(node)->metric ? prof_hash_text(prof_node_tree(node)->metric) : 0,
        node);
    figures_hash = hash_figures(figures_hash, node ? prof_node_baseline(node) : NULL);
    figures_hash =
        prof_hash_word(figures_hash, node ? prof_view_node_get_palette(view_node)->version : 0);
    if (view_node != self->view_node || figures_hash != self->figures_hash)
        gtk_widget_queue_draw(GTK_WIDGET(self));
    if (view_node != self->view_node)
        make_current(self, NO_BAR);
    self->session = session;
    self->view_node = view_node;
    self->figures_hash = figures_hash;
}

void prof_histogram_leave_out_first(ProfHistogram *self, gboolean leaves_out)
{
    if (leaves_out != self->plot.is_without_first)
        gtk_widget_queue_draw(GTK_WIDGET(self));
    self->plot.is_without_first = leaves_out;
}

static void prof_histogram_class_init(ProfHistogramClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->snapshot = prof_histogram_snapshot;
    widget_class->query_tooltip = prof_histogram_query_tooltip;
    prof_chart_class_init(widget_class, "histogram");
}

static void prof_histogram_init(ProfHistogram *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    self->current = NO_BAR;
    prof_chart_init(widget, _("Histogram"));
    prof_chart_connect(widget, &(ProfChartInput){.motion = G_CALLBACK(on_motion),
                                                 .leave = G_CALLBACK(on_leave),
                                                 .released = G_CALLBACK(on_released),
                                                 .key_pressed = G_CALLBACK(on_key_pressed)});
    prof_settings_watch("logarithmic", G_CALLBACK(gtk_widget_queue_draw), self);
}

#include "ui/histogram.h"

#include "core/columns.h"
#include "core/histogram-layout.h"
#include "segment/hash.h"
#include "ui/drawing.h"
#include "ui/wording.h"

#include <glib/gi18n.h>
#include <math.h>

#define PIXELS_PER_BAR 5
#define PIXELS_PER_TICK 32
#define OUTLIER_BAR_WIDTH 10
#define OUTLIER_ROOM 26 /* the bar, and the break in the axis beside it */
#define LABEL_GAP 5
#define LOWEST_BAR 2 /* so that one call among millions can be seen */

struct _ProfHistogram {
    GtkWidget parent_instance;
    const ProfItem *item;
    gboolean logarithmic;
    uint64_t drawn; /* a hash of the figures */

    /* As last drawn. */
    ProfHistogramLayout layout;
    float left, right, top, bottom;
};

G_DEFINE_FINAL_TYPE(ProfHistogram, prof_histogram, GTK_TYPE_WIDGET)

typedef struct {
    ProfHistogram *self;
    GtkSnapshot *snapshot;
    PangoLayout *text;
    float line_height, width;
    GdkRGBA ink, dim, faint, bars;
} Painter;

static const ProfFigures *figures_of(ProfHistogram *self)
{
    const ProfNode *node = self->item ? self->item->node : NULL;
    return node && node->figures.bucket_count > 0 ? &node->figures : NULL;
}

static ProfLabel format_amount(ProfHistogram *self, uint64_t amount)
{
    return prof_format_amount((double)amount, self->layout.scale);
}

static float x_of(ProfHistogram *self, double ns)
{
    double part = prof_histogram_x(&self->layout, ns);
    return roundf(self->left + (self->right - self->left) * (float)CLAMP(part, 0, 1));
}

static float y_of(ProfHistogram *self, double count)
{
    return roundf(self->bottom -
                  (self->bottom - self->top) * (float)prof_histogram_y(&self->layout, count));
}

static void span_of(ProfHistogram *self, const ProfBucket *bar, float *from, float *to)
{
    if (bar == &self->layout.below || bar == &self->layout.above) {
        *from = bar == &self->layout.below ? self->left - OUTLIER_ROOM
                                           : self->right + OUTLIER_ROOM - OUTLIER_BAR_WIDTH;
        *to = *from + OUTLIER_BAR_WIDTH;
    } else {
        *from = x_of(self, (double)bar->low);
        *to = MAX(x_of(self, (double)bar->high + 1), *from + 1);
    }
}

static void fill(const Painter *painter, const GdkRGBA *color, float x, float y, float width,
                 float height)
{
    gtk_snapshot_append_color(painter->snapshot, color, &GRAPHENE_RECT_INIT(x, y, width, height));
}

/* Sets the text to draw next, and returns its width. */
static float measure(const Painter *painter, const char *text)
{
    int width;
    pango_layout_set_text(painter->text, text, -1);
    pango_layout_get_pixel_size(painter->text, &width, NULL);
    return (float)width;
}

static void put(const Painter *painter, float x, float y, const GdkRGBA *color)
{
    prof_draw_layout(painter->snapshot, painter->text, x, y, color);
}

static void draw_count_axis(const Painter *painter, float start)
{
    ProfHistogram *self = painter->self;
    for (guint i = 0; i < self->layout.count_tick_count; i++) {
        const ProfTick *tick = &self->layout.count_ticks[i];
        float y = y_of(self, tick->value);
        if (tick->value > 0)
            fill(painter, &painter->faint, start, y, painter->width - start, 1);
        put(painter, start - LABEL_GAP - measure(painter, tick->label.text),
            y - painter->line_height / 2, &painter->dim);
    }
    measure(painter, prof_count_title(painter->self->item->node));
    put(painter, 0, 0, &painter->dim);
}

static void draw_duration_axis(const Painter *painter)
{
    ProfHistogram *self = painter->self;
    const ProfHistogramLayout *layout = &self->layout;
    fill(painter, &painter->dim, self->left, self->bottom, self->right - self->left, 1);
    float free_from = 0, y = self->bottom + LABEL_GAP;
    for (guint i = 0; i < layout->duration_tick_count; i++) {
        float x = x_of(self, layout->duration_ticks[i].value);
        float width = measure(painter, layout->duration_ticks[i].label.text);
        float start = MIN(x - width / 2, painter->width - width);
        fill(painter, &painter->dim, MIN(x, self->right - 1), self->bottom + 1, 1, 3);
        if (start >= free_from) {
            put(painter, start, y, &painter->dim);
            free_from = start + width + LABEL_GAP;
        }
    }

    g_autofree char *title = prof_describe_axis(self->item->node, layout->unit);
    float title_width = measure(painter, title),
          title_x = (self->left + self->right - title_width) / 2;
    y += painter->line_height + 1;
    if (layout->above.count > 0) {
        g_autofree char *note = g_strdup_printf(
            g_dngettext(NULL, "%s outlier, at %s", "%s outliers, up to %s", layout->above.count),
            prof_format_count(layout->above.count).text,
            format_amount(self, layout->above.high).text);
        float note_x = painter->width - measure(painter, note);
        put(painter, note_x, y, &painter->dim);
        title_x = MIN(title_x, note_x - title_width - 3 * LABEL_GAP);
        measure(painter, title);
    }
    put(painter, MAX(title_x, 0), y, &painter->dim);
}

static void draw_bar(const Painter *painter, const ProfBucket *bar)
{
    float from, to;
    span_of(painter->self, bar, &from, &to);
    float bottom = painter->self->bottom, width = to - from - (to - from >= 4 ? 1.0F : 0);
    float height = MAX(bottom - y_of(painter->self, (double)bar->count), LOWEST_BAR);
    fill(painter, &painter->bars, from, bottom - height, width, height);

    /* Each variant takes its share of the bar, which shows whose hump is whose. */
    const ProfItem *item = painter->self->item;
    uint64_t below = 0;
    for (guint i = 0; prof_item_has_several_variants(item) && i < item->children->len; i++) {
        const ProfItem *variant = item->children->pdata[i];
        uint64_t count = variant->node ? prof_histogram_count_in(&variant->node->figures, bar) : 0;
        float foot = roundf(height * (float)below / (float)bar->count);
        below += count;
        float top = roundf(height * (float)below / (float)bar->count);
        if (top > foot) {
            GdkRGBA color = prof_color_of(variant, PROF_SHADE_STRONG);
            fill(painter, &color, from, bottom - top, width, top - foot);
        }
    }
}

/* `dots` is where the break in the axis begins. */
static void draw_outliers(const Painter *painter, const ProfBucket *bar, float dots)
{
    if (bar->count == 0)
        return;
    float from, to, bottom = painter->self->bottom;
    span_of(painter->self, bar, &from, &to);
    draw_bar(painter, bar);
    fill(painter, &painter->dim, from, bottom, to - from - 1, 1);
    for (int i = 0; i < 3; i++)
        fill(painter, &painter->dim, dots + 3 + 4 * (float)i, bottom, 2, 1);
}

static float draw_mark(const Painter *painter, uint64_t ns)
{
    ProfHistogram *self = painter->self;
    float x = x_of(self, (double)ns + 0.5);
    if (self->layout.above.count > 0 && ns >= self->layout.above.low)
        x = self->right + OUTLIER_ROOM - OUTLIER_BAR_WIDTH / 2.0F - 1;
    x = MIN(x, painter->width - 1);
    for (int y = (int)painter->line_height + 1; (float)y < self->bottom; y += 5)
        fill(painter, &painter->ink, x, (float)y, 1, MIN(3, self->bottom - (float)y));
    return x;
}

static void draw_marks(const Painter *painter, const ProfFigures *figures)
{
    uint64_t p50 = prof_figures_percentile(figures, 50), p99 = prof_figures_percentile(figures, 99);
    g_autofree char *p50_text =
        g_strdup_printf(_("p50: %s"), format_amount(painter->self, p50).text);
    g_autofree char *p99_text =
        g_strdup_printf(_("p99: %s"), format_amount(painter->self, p99).text);
    float first = measure(painter, prof_count_title(painter->self->item->node)) + 2 * LABEL_GAP;
    float p50_width = measure(painter, p50_text) + 2 * LABEL_GAP,
          p99_width = measure(painter, p99_text);
    float p50_x = draw_mark(painter, p50), p99_x = draw_mark(painter, p99);

    /* Each label is centred on its mark, unless the other label or an edge pushes it aside. */
    float p50_start = p50_x - p50_width / 2 + LABEL_GAP, p99_start = p99_x - p99_width / 2;
    p99_start += MAX(p50_start + p50_width - p99_start, 0) / 2;
    p99_start = MIN(MAX(p99_start, first + p50_width), painter->width - p99_width);
    put(painter, p99_start, 0, &painter->ink);
    measure(painter, p50_text);
    put(painter, MIN(MAX(p50_start, first), p99_start - p50_width), 0, &painter->ink);
}

static void prof_histogram_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    ProfHistogram *self = PROF_HISTOGRAM(widget);
    const ProfFigures *figures = figures_of(self);
    g_autoptr(PangoLayout) text = gtk_widget_create_pango_layout(widget, NULL);
    Painter painter = {.self = self,
                       .snapshot = snapshot,
                       .text = text,
                       .line_height = (float)prof_line_height(widget),
                       .width = (float)gtk_widget_get_width(widget),
                       .ink = prof_color_of_text(widget, 1),
                       .dim = prof_color_of_text(widget, 0.7F),
                       .faint = prof_color_of_text(widget, 0.1F)};
    float height = (float)gtk_widget_get_height(widget);
    if (!figures) {
        put(&painter, (painter.width - measure(&painter, _("No call has ended yet"))) / 2,
            (height - painter.line_height) / 2, &painter.dim);
        return;
    }

    float start = measure(&painter, "000M") + LABEL_GAP;
    guint room = (guint)MAX(painter.width - start - OUTLIER_ROOM, 0);
    ProfHistogramLayout *layout = &self->layout;
    prof_histogram_lay_out(layout, figures, prof_scale_of(self->item->node->unit),
                           self->logarithmic, room / PIXELS_PER_BAR, room / PIXELS_PER_TICK);
    self->left = start + (layout->below.count > 0 ? (float)OUTLIER_ROOM : 0);
    self->right = painter.width - (layout->above.count > 0 ? (float)OUTLIER_ROOM : 0);
    self->top = roundf(1.8F * painter.line_height);
    self->bottom = height - 2 * painter.line_height - LABEL_GAP - 1;
    painter.bars = prof_color_of(self->item, PROF_SHADE_STRONG);

    draw_count_axis(&painter, start);
    draw_duration_axis(&painter);
    for (guint i = 0; i < layout->bar_count; i++)
        draw_bar(&painter, &layout->bars[i]);
    draw_outliers(&painter, &layout->below, start + OUTLIER_BAR_WIDTH - 1);
    draw_outliers(&painter, &layout->above, self->right);
    draw_marks(&painter, figures);
}

static const ProfBucket *bar_at(ProfHistogram *self, float x)
{
    const ProfHistogramLayout *layout = &self->layout;
    if (x < self->left || x >= self->right)
        return x < self->left ? &layout->below : &layout->above;
    for (guint i = 0; i < layout->bar_count; i++) {
        float from, to;
        span_of(self, &layout->bars[i], &from, &to);
        if (x >= from && x < to)
            return &layout->bars[i];
    }
    return NULL;
}

static gboolean prof_histogram_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                             GtkTooltip *tooltip)
{
    ProfHistogram *self = PROF_HISTOGRAM(widget);
    const ProfBucket *bar = figures_of(self) && !by_keyboard ? bar_at(self, (float)x) : NULL;
    if (!bar || bar->count == 0)
        return FALSE;
    g_autofree char *calls = prof_describe_calls(self->item->node, bar->count);
    /* Translators: the first is a number of calls, such as "12 calls"; the others are durations. */
    g_autofree char *text =
        g_strdup_printf(_("%s from %s to %s"), calls, format_amount(self, bar->low).text,
                        format_amount(self, bar->high).text);
    gtk_tooltip_set_text(tooltip, text);
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 2, y - 8, 4, 16});
    return TRUE;
}

void prof_histogram_show(ProfHistogram *self, const ProfItem *item, gboolean logarithmic)
{
    const ProfNode *node = item ? item->node : NULL;
    uint64_t drawn = node && node->metric ? prof_hash_text(node->metric) : 0;
    if (node)
        drawn = prof_hash_word(prof_hash_word(drawn, node->figures.count),
                               (uint64_t)node->figures.total);
    if (item != self->item || logarithmic != self->logarithmic || drawn != self->drawn)
        gtk_widget_queue_draw(GTK_WIDGET(self));
    self->item = item;
    self->logarithmic = logarithmic;
    self->drawn = drawn;
}

static void prof_histogram_class_init(ProfHistogramClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->snapshot = prof_histogram_snapshot;
    widget_class->query_tooltip = prof_histogram_query_tooltip;
    gtk_widget_class_set_css_name(widget_class, "histogram");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void prof_histogram_init(ProfHistogram *self)
{
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Histogram"), -1);
}

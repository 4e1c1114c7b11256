#include "ui/summary/wall-bars.h"

#include "core/view/wall-time.h"
#include "ui/common/chart.h"
#include "ui/common/drawing.h"

#include <glib/gi18n.h>
#include <math.h>

#define BAR_PADDING 10
#define GAP 6
#define TEXT_INSET 7
#define MAX_NAME_SHARE 0.24F

/* A part that is smaller than this cannot be seen, and is not in the legend. */
#define LEAST_SHARE 0.002

struct _ProfWallBars {
    GtkWidget parent_instance;
    GArray *rows;
};

G_DEFINE_FINAL_TYPE(ProfWallBars, prof_wall_bars, GTK_TYPE_WIDGET)

static const ProfWallTime *nth_row(ProfWallBars *self, guint i)
{
    return i < self->rows->len ? &g_array_index(self->rows, ProfWallTime, i) : NULL;
}

static int row_height(GtkWidget *widget)
{
    return prof_line_height(widget) + BAR_PADDING + GAP;
}

/* Time in which nothing is known to happen is grey. */
static GdkRGBA color_of(ProfWallBars *self, ProfPart part)
{
    static const double degrees[PROF_PART_COUNT] = {
        [PROF_PART_ZONES] = 250,       [PROF_PART_WAITING] = 65,  [PROF_PART_COMPILING] = 320,
        [PROF_PART_OTHER_CALLS] = 195, [PROF_PART_SAMPLED] = 250, [PROF_PART_BUSY] = 148,
        [PROF_PART_IDLE] = 22};
    if (part == PROF_PART_OUTSIDE || part == PROF_PART_UNUSED)
        return prof_color_of_text(GTK_WIDGET(self), part == PROF_PART_OUTSIDE ? 0.2F : 0.09F);
    return prof_color_of_tint((ProfTint){degrees[part] * G_PI / 180, 0, part != PROF_PART_SAMPLED},
                              PROF_SHADE_BEHIND_TEXT);
}

double prof_wall_bars_get_scale(ProfWallBars *self)
{
    double longest = 0;
    for (guint i = 0; nth_row(self, i); i++)
        longest = fmax(longest, nth_row(self, i)->wall);
    return longest;
}

/* It has as much of its text as fits. */
static void paint_part_label(const ProfPainter *painter, const ProfWallTime *row, ProfPart part,
                             const graphene_rect_t *area)
{
    ProfShortText time = prof_format_duration(row->ns[part]);
    time = row->is_inexact || part == PROF_PART_SAMPLED ? prof_format_estimate(time) : time;
    g_autofree char *named = g_strdup_printf("%s · %s", prof_text_of_part(part), time.text);
    g_autofree char *whole = g_strdup_printf("%s · %.0f%%", named, 100 * row->ns[part] / row->wall);
    const char *texts[] = {whole, named, time.text};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (prof_paint_measure(painter, texts[i]) <= area->size.width - 2 * TEXT_INSET) {
            prof_paint_put(painter, area->origin.x + TEXT_INSET,
                           area->origin.y + BAR_PADDING / 2.0F, &painter->ink);
            return;
        }
    }
}

static void paint_bar(ProfWallBars *self, const ProfPainter *painter, const ProfWallTime *row,
                      float left, float top)
{
    double pixels_per_ns = (painter->width - left) / fmax(prof_wall_bars_get_scale(self), 1),
           ns = 0;
    for (ProfPart part = 0; part < PROF_PART_COUNT; part++) {
        float from = left + (float)round(ns * pixels_per_ns);
        float width = left + (float)round((ns += row->ns[part]) * pixels_per_ns) - from;
        if (width < 1)
            continue;
        graphene_rect_t area =
            GRAPHENE_RECT_INIT(from, top, width - (width > 2), painter->line_height + BAR_PADDING);
        GdkRGBA color = color_of(self, part);
        prof_draw_rounded(painter->snapshot, &area, 3, &color);
        paint_part_label(painter, row, part, &area);
    }
}

static void prof_wall_bars_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    ProfWallBars *self = PROF_WALL_BARS(widget);
    g_auto(ProfPainter) painter = prof_painter_start(widget, snapshot);
    float name_width = 0;
    for (guint i = 0; nth_row(self, i); i++) {
        g_autofree char *name = prof_text_of_group(nth_row(self, i));
        name_width = MAX(name_width, prof_paint_measure(&painter, name));
    }
    name_width = roundf(MIN(name_width + 1, MAX_NAME_SHARE * painter.width));
    for (guint i = 0; nth_row(self, i); i++) {
        float top = (float)(i * (guint)row_height(widget));
        g_autofree char *name = prof_text_of_group(nth_row(self, i));
        prof_paint_measure(&painter, name);
        pango_layout_set_width(painter.text, (int)name_width * PANGO_SCALE);
        prof_paint_put(&painter, 0, top + BAR_PADDING / 2.0F, &painter.ink);
        paint_bar(self, &painter, nth_row(self, i), name_width + 2 * GAP, top);
    }
}

static void prof_wall_bars_measure(GtkWidget *widget, GtkOrientation orientation,
                                   int for_size G_GNUC_UNUSED, int *minimum, int *natural,
                                   int *minimum_baseline G_GNUC_UNUSED,
                                   int *natural_baseline G_GNUC_UNUSED)
{
    int height = (int)PROF_WALL_BARS(widget)->rows->len * row_height(widget);
    *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL ? MAX(height - GAP, 0) : 0;
}

static char *describe_rows(ProfWallBars *self, guint first, guint end)
{
    GString *text = g_string_new(NULL);
    for (guint i = first; i < end && nth_row(self, i); i++) {
        g_autofree char *parts = prof_text_of_wall_time(nth_row(self, i));
        g_string_append_printf(text, "%s%s", i > first ? "\n\n" : "", parts);
    }
    return g_string_free(text, FALSE);
}

static gboolean prof_wall_bars_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                             GtkTooltip *tooltip)
{
    guint row = by_keyboard ? 0 : (guint)(MAX(y, 0) / row_height(widget));
    g_autofree char *text =
        describe_rows(PROF_WALL_BARS(widget), row, by_keyboard ? G_MAXUINT : row + 1);
    gtk_tooltip_set_text(tooltip, text);
    gtk_tooltip_set_tip_area(tooltip, &(GdkRectangle){x - 8, y - 4, 16, 8});
    return *text != '\0';
}

void prof_wall_bars_show(ProfWallBars *self, GArray *rows)
{
    g_autoptr(GArray) old = self->rows;
    self->rows = g_array_ref(rows);
    if (old->len != rows->len)
        gtk_widget_queue_resize(GTK_WIDGET(self));
    gtk_widget_queue_draw(GTK_WIDGET(self));
    g_autofree char *description = describe_rows(self, 0, G_MAXUINT);
    prof_chart_describe(self, description);
}

char *prof_wall_bars_dup_legend(ProfWallBars *self)
{
    GString *markup = g_string_new(NULL);
    for (ProfPart part = 0; part < PROF_PART_COUNT; part++) {
        double most = 0;
        for (guint i = 0; nth_row(self, i); i++)
            most = fmax(most, nth_row(self, i)->ns[part]);
        if (most <= LEAST_SHARE * prof_wall_bars_get_scale(self))
            continue;
        GdkRGBA color = color_of(self, part);
        /* With no-break spaces, a line breaks only between two keys. */
        g_autoptr(GString) title = g_string_new(prof_text_of_part(part));
        g_string_replace(title, " ", "\u00a0", 0);
        g_autofree char *key = g_markup_printf_escaped(
            "<span foreground='#%02x%02x%02x%02x' size='x-large'>■</span>\u00a0%s     ",
            (int)(255 * color.red), (int)(255 * color.green), (int)(255 * color.blue),
            (int)(255 * color.alpha), title->str);
        g_string_append(markup, key);
    }
    return g_string_free(markup, FALSE);
}

static void prof_wall_bars_finalize(GObject *object)
{
    g_array_unref(PROF_WALL_BARS(object)->rows);
    G_OBJECT_CLASS(prof_wall_bars_parent_class)->finalize(object);
}

static void prof_wall_bars_class_init(ProfWallBarsClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = prof_wall_bars_finalize;
    widget_class->snapshot = prof_wall_bars_snapshot;
    widget_class->measure = prof_wall_bars_measure;
    widget_class->query_tooltip = prof_wall_bars_query_tooltip;
    prof_chart_class_init(widget_class, "wall-time");
}

static void prof_wall_bars_init(ProfWallBars *self)
{
    self->rows = g_array_new(FALSE, FALSE, sizeof(ProfWallTime));
    prof_chart_init(GTK_WIDGET(self), _("Wall Time"));
}

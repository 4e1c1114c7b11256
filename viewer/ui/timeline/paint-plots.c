/* Paints the step plots of counters, and of devices' memory. */
#include "core/base/display-format.h"
#include "snapshot/text/units.h"
#include "ui/timeline/timeline-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define DASH 4

typedef struct {
    double least, most; /* at the plot's bottom and top */
    float bottom, height;
} Axis;

static float y_of(const Axis *axis, double value)
{
    /* Values are halved, so that even the difference of two extreme doubles stays finite. */
    double spread = axis->most > axis->least ? axis->most / 2 - axis->least / 2 : 1;
    return axis->bottom - roundf(axis->height * (float)((value / 2 - axis->least / 2) / spread));
}

/* `before` is the y that the first step comes from, or NaN. */
static void paint_steps(const ProfPainter *painter, const Axis *axis, const GArray *boxes,
                        float before, float now, const GdkRGBA *color)
{
    const ProfTimelineBox *points = (ProfTimelineBox *)boxes->data;
    GdkRGBA tint = *color;
    tint.alpha *= 0.18F;
    for (guint i = 0; i < boxes->len; i++) {
        float high = fminf(y_of(axis, points[i].most), before);
        float low = fmaxf(y_of(axis, points[i].least), before);
        float last = y_of(axis, points[i].last), left = roundf(points[i].left);
        float width = MAX(roundf(i + 1 < boxes->len ? points[i + 1].left : now) - left, 1);
        prof_paint_fill(painter, &tint, left, last, width, axis->bottom + 2 - last);
        prof_paint_fill(painter, color, left, high - 1, MIN(width, 2), low - high + 2);
        if (width > 2)
            prof_paint_fill(painter, color, left, last - 1, width, 2);
        before = last;
    }
}

static void paint_dashes(const ProfPainter *painter, float y)
{
    GdkRGBA color = painter->dim;
    color.alpha *= 0.6F;
    gtk_snapshot_push_repeat(painter->snapshot, &GRAPHENE_RECT_INIT(0, y, painter->width, 1),
                             &GRAPHENE_RECT_INIT(0, y, 2 * DASH, 1));
    prof_paint_fill(painter, &color, 0, y, DASH, 1);
    gtk_snapshot_pop(painter->snapshot);
}

static char *dup_counter_title(const ProfRow *row, const Axis *axis)
{
    g_autofree char *name = prof_dup_printable(row->name);
    if (axis->most < axis->least)
        return g_steal_pointer(&name);
    ProfShortText least = prof_format_amount(axis->least, PROF_SCALE_PLAIN),
                  most = prof_format_amount(axis->most, PROF_SCALE_PLAIN);
    return axis->most > axis->least
               ? g_strdup_printf(_("%s · %s to %s"), name, least.text, most.text)
               : g_strdup_printf("%s · %s", name, most.text);
}

static char *dup_memory_title(ProfTimeline *self, const ProfRow *row, const Axis *axis)
{
    if (axis->most < axis->least)
        return g_strdup(_("Memory"));
    PROF_LOCK_HISTORY(self->history);
    return g_strdup_printf(prof_lane_has_gap(row->lane, self->window.interval)
                               ? _("Memory · peak of at least %s in view")
                               : _("Memory · peak of %s in view"),
                           prof_format_bytes(axis->most).text);
}

/* Whether the first point in view is the device's first allocation. */
static gboolean starts_from_nothing(ProfTimeline *self, const ProfRow *row)
{
    PROF_LOCK_HISTORY(self->history);
    const ProfRowEvent *first = prof_cursor_event(&(ProfCursor){.row = row});
    return first && first->end > self->window.interval.from &&
           !prof_lane_has_gap(row->lane, (ProfInterval){PROF_ALL_TIME.from, first->end});
}

void prof_timeline_paint_plot(ProfTimeline *self, const ProfPainter *painter, const ProfBand *band,
                              const GArray *boxes, float now)
{
    const ProfTimelineBox *points = (ProfTimelineBox *)boxes->data;
    gboolean is_memory = prof_row_is_memory(band->row);
    float top = prof_timeline_band_top(self, band);
    float bottom = top + (float)band->height * self->line - 3;
    /* Bytes are drawn from zero, so that the area is in proportion to them. */
    Axis axis = {is_memory ? 0 : INFINITY, -INFINITY, bottom,
                 bottom - top - painter->line_height - (is_memory ? 5.0F : 2.0F)};
    for (guint i = 0; i < boxes->len; i++) {
        axis.least = MIN(axis.least, points[i].least);
        axis.most = MAX(axis.most, points[i].most);
    }
    ProfTint tint = prof_palette_look_up(&prof_session_get_view_nodes(self->session)->palette,
                                         is_memory ? "" : band->row->name, NULL);
    tint.is_vivid = TRUE;
    GdkRGBA color = is_memory ? prof_color_named(GTK_WIDGET(self), "accent_color")
                              : prof_color_of_tint(tint, PROF_SHADE_STRONG);
    if (prof_session_get_search(self->session)->key && boxes->len > 0 && !points[0].is_match)
        color.alpha = PROF_FADED;
    if (is_memory && axis.most > 0)
        paint_dashes(painter, y_of(&axis, axis.most) - 1);
    paint_steps(painter, &axis, boxes,
                is_memory && starts_from_nothing(self, band->row) ? bottom : NAN, now, &color);

    g_autofree char *title =
        is_memory ? dup_memory_title(self, band->row, &axis) : dup_counter_title(band->row, &axis);
    prof_paint_measure(painter, title);
    prof_paint_put(painter, 6, top + (is_memory ? 3.0F : 1.0F), &painter->dim);
}

/* Paints the timeline's overview strip of the whole history, its ruler, and the chosen range. */
#include "core/view/columns.h"
#include "snapshot/text/units.h"
#include "ui/timeline/timeline-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define TICK 5
#define FULL_BAR_MEDIANS 3

static GArray *lay_out_iterations(ProfTimeline *self, const ProfTimeScale *scale)
{
    PROF_LOCK_HISTORY(self->history);
    const ProfRow *row = self->history->iterations;
    return row ? prof_timeline_lay_out_row(self->history, row, scale, &(ProfSearch){0}) : NULL;
}

static int compare_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static char *describe_strip(ProfHistory *history, const char *longest)
{
    PROF_LOCK_HISTORY(history);
    const ProfHistoryRun *run = history->runs->pdata[history->iterations->lane->run];
    return history->runs->len > 1
               ? g_strdup_printf(_("Iterations of pid %d · the longest took %s"), run->pid, longest)
               : g_strdup_printf(_("Iterations of the whole history · the longest took %s"),
                                 longest);
}

/* One long iteration, such as the first, must not flatten the rest. So a bar is cut off at
 * FULL_BAR_MEDIANS times the median, and coloured if it was. */
static void paint_iterations(ProfTimeline *self, const ProfPainter *painter, const GArray *boxes)
{
    g_autofree double *sorted = g_new(double, boxes->len);
    for (guint i = 0; i < boxes->len; i++)
        sorted[i] = g_array_index(boxes, ProfTimelineBox, i).most;
    qsort(sorted, boxes->len, sizeof *sorted, compare_doubles);
    double longest = sorted[boxes->len - 1];
    double full = MAX(MIN(longest, FULL_BAR_MEDIANS * sorted[boxes->len / 2]), 1);
    GdkRGBA usual = prof_color_of_text(GTK_WIDGET(self), 0.5F);
    GdkRGBA cut = prof_color_of_change(1, PROF_SHADE_STRONG);
    float room = self->ruler_top - painter->line_height - 3;
    for (guint i = 0; i < boxes->len; i++) {
        const ProfTimelineBox *box = &g_array_index(boxes, ProfTimelineBox, i);
        float height = ceilf(room * (float)MIN(box->most / full, 1)), left = roundf(box->left);
        float width = MAX(roundf(box->right) - left, box->most > full ? 2 : 1);
        prof_paint_fill(painter, box->most > full ? &cut : &usual, left, self->ruler_top - height,
                        width > 3 ? width - 1 : width, height);
    }
    g_autofree char *title = describe_strip(self->history, prof_format_duration(longest).text);
    prof_paint_measure(painter, title);
    prof_paint_put(painter, 6, 1, &painter->dim);
}

void prof_timeline_paint_strip(ProfTimeline *self, const ProfPainter *painter)
{
    ProfTimeScale scale = prof_timeline_strip_scale(self);
    GdkRGBA background = prof_color_of_text(GTK_WIDGET(self), 0.05F);
    prof_paint_fill(painter, &background, 0, 0, painter->width, self->ruler_top);
    g_autoptr(GArray) boxes = lay_out_iterations(self, &scale);
    if (boxes && boxes->len > 0)
        paint_iterations(self, painter, boxes);

    GdkRGBA accent = prof_color_named(GTK_WIDGET(self), "accent_color"), tint = accent;
    tint.alpha = 0.15F;
    float left = prof_timeline_x(&scale, self->window.interval.from);
    left = floorf(CLAMP(left, 0, painter->width - 4));
    float right = prof_timeline_x(&scale, self->window.interval.to);
    right = ceilf(CLAMP(right, left + 4, MAX(painter->width, left + 4)));
    float top = boxes ? painter->line_height + 1 : 0;
    graphene_rect_t view = GRAPHENE_RECT_INIT(left, top, right - left, self->ruler_top - top);
    gtk_snapshot_append_color(painter->snapshot, &tint, &view);
    prof_draw_outline(painter->snapshot, &view, 2, 1, &accent);
}

static void paint_range(ProfTimeline *self, const ProfPainter *painter, const ProfTimeScale *scale)
{
    const ProfViewModel *model = prof_session_get_model(self->session);
    const ProfViewOptions *options = prof_session_get_options(self->session);
    gboolean is_dragging = self->drag.has_moved && self->drag.kind == PROF_DRAG_SELECTS;
    if (!is_dragging && (!model || options->range == PROF_RANGE_WHOLE))
        return;
    gboolean is_dragged = is_dragging || options->range == PROF_RANGE_DRAGGED;
    ProfInterval range = is_dragging ? self->drag.range
                         : is_dragged
                             ? options->dragged
                             : (ProfInterval){model->shown->covers.from, self->window.extent.to};
    float left = roundf(prof_timeline_x(scale, MIN(range.from, range.to)));
    float right = roundf(prof_timeline_x(scale, MAX(range.from, range.to)));
    float top = self->ruler_top, bottom = painter->height;
    GdkRGBA accent = prof_color_named(GTK_WIDGET(self), "accent_color"), tint = accent;
    GdkRGBA overlay = prof_color_named(GTK_WIDGET(self), "view_bg_color");
    tint.alpha = 0.22F;
    overlay.alpha = 0.55F;
    prof_paint_fill(painter, &tint, left, top, right - left, self->lanes_top - top);
    prof_paint_fill(painter, &overlay, 0, self->lanes_top, MAX(left, 0), bottom);
    prof_paint_fill(painter, &accent, left - 1, top, 2, bottom);
    if (is_dragged) {
        prof_paint_fill(painter, &overlay, right, self->lanes_top, MAX(painter->width - right, 0),
                        bottom);
        prof_paint_fill(painter, &accent, right - 1, top, 2, bottom);
    }
    if (is_dragging) {
        float width = prof_paint_measure(
            painter, prof_format_duration(fabs((double)(range.to - range.from))).text);
        float x = (left + right - width) / 2;
        GdkRGBA background = prof_color_named(GTK_WIDGET(self), "accent_bg_color");
        GdkRGBA ink = prof_color_named(GTK_WIDGET(self), "accent_fg_color");
        prof_draw_rounded(painter->snapshot,
                          &GRAPHENE_RECT_INIT(x - 8, top + 2, width + 16, self->line), 6,
                          &background);
        prof_paint_put(painter, x, top + 5, &ink);
    }
}

static int decimals_for(int64_t step)
{
    int decimals = 9;
    for (; decimals > 0 && step % 10 == 0; step /= 10)
        decimals--;
    return decimals;
}

void prof_timeline_paint_ruler(ProfTimeline *self, const ProfPainter *painter)
{
    ProfTimeScale scale = prof_timeline_scale(self);
    int finest = decimals_for(prof_time_scale_step(&scale, 4 * self->line));
    float room = prof_paint_measure(painter, prof_format_timestamp(scale.interval.to, finest).text);
    int64_t step = prof_time_scale_step(&scale, MAX(room + self->line, 4 * self->line));
    prof_paint_fill(painter, &painter->faint, 0, self->lanes_top - 1, painter->width, 1);
    for (ProfTimestamp at = MAX(scale.interval.from, 0) / step * step; at <= scale.interval.to;
         at += step) {
        float x = (float)round(prof_time_scale_x(&scale, at));
        prof_paint_fill(painter, &painter->dim, x, self->lanes_top - TICK, 1, TICK);
        float width =
            prof_paint_measure(painter, prof_format_timestamp(at, decimals_for(step)).text);
        float left = at == 0 ? x + 3 : x - width / 2;
        if (left >= 0 && left + width <= painter->width)
            prof_paint_put(painter, left, self->ruler_top + 3, &painter->dim);
    }
    paint_range(self, painter, &scale);
}

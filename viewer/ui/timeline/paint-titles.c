/* Paints the title of a lane. A collapsed lane has its outermost calls behind that. */
#include "core/base/display-format.h"
#include "ui/timeline/timeline-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define ICON_SIZE 12
#define NAME_LEFT (2 * PROF_TITLE_ICON_WIDTH + 2)
#define COLLAPSED_ROWS 2
#define UNCOVERED_PIXELS 3 /* of a collapsed lane's calls, below its name */

/* Returns the lane's label. For a device, it also sets `busy_text`. Both are (transfer full). */
static char *describe_lane(ProfTimeline *self, const ProfLane *lane, char **busy_text)
{
    ProfInterval view = {MAX(self->window.interval.from, self->window.extent.from),
                         MIN(self->window.interval.to, self->window.extent.to)};
    PROF_LOCK_HISTORY(self->history);
    if (lane->kind == PROF_KIND_DEVICE && lane->queue_tags->len == 0 &&
        prof_lane_count_missing(lane, PROF_ALL_TIME) == 0) {
        *busy_text = g_strdup(_("no commands"));
    } else if (lane->kind == PROF_KIND_DEVICE && view.to > view.from) {
        double share = (double)prof_lane_measure_busy(lane, view) / (double)(view.to - view.from);
        *busy_text = g_strdup_printf(prof_lane_count_missing(lane, view) > 0
                                         ? _("busy for at least %.1f%% of the time in view")
                                         : _("busy for %.1f%% of the time in view"),
                                     100 * share);
    }
    g_autofree char *label = prof_dup_printable(lane->label);
    const ProfHistoryRun *run = self->history->runs->pdata[lane->run];
    if (self->history->runs->len > 1 && run->rank >= 0)
        return g_strdup_printf(_("%s · rank %d · pid %d"), label, run->rank, run->pid);
    return self->history->runs->len > 1 && run->pid >= 0
               ? g_strdup_printf(_("%s · pid %d"), label, run->pid)
               : g_steal_pointer(&label);
}

static void paint_icon(ProfTimeline *self, const ProfPainter *painter, const char *name, float x,
                       float middle, float opacity)
{
    GtkWidget *widget = GTK_WIDGET(self);
    g_autoptr(GtkIconPaintable) icon = gtk_icon_theme_lookup_icon(
        gtk_icon_theme_get_for_display(gtk_widget_get_display(widget)), name, NULL, ICON_SIZE,
        gtk_widget_get_scale_factor(widget), GTK_TEXT_DIR_LTR, 0);
    GdkRGBA color = prof_color_of_text(widget, opacity);
    gtk_snapshot_save(painter->snapshot);
    gtk_snapshot_translate(painter->snapshot,
                           &GRAPHENE_POINT_INIT(x + 2, roundf(middle - ICON_SIZE / 2.0F)));
    gtk_symbolic_paintable_snapshot_symbolic(GTK_SYMBOLIC_PAINTABLE(icon), painter->snapshot,
                                             ICON_SIZE, ICON_SIZE, &color, 1);
    gtk_snapshot_restore(painter->snapshot);
}

/* Inner calls cover outer ones. */
static void paint_collapsed_calls(ProfTimeline *self, const ProfPainter *painter,
                                  const ProfLane *lane, float top, float height)
{
    const ProfRow *rows[COLLAPSED_ROWS];
    guint count = 0;
    {
        PROF_LOCK_HISTORY(self->history);
        for (guint i = 0; i < lane->rows->len && count < COLLAPSED_ROWS; i++) {
            const ProfRow *row = lane->rows->pdata[i];
            if (row->kind == PROF_ROW_ZONES || row->kind == PROF_ROW_COMMANDS ||
                (row->kind == PROF_ROW_SPANS && count == 0))
                rows[count++] = row;
        }
    }
    for (guint i = 0; i < count; i++) {
        g_autoptr(GArray) boxes = prof_timeline_lay_out(self, rows[i], &(float){0});
        for (guint j = 0; j < boxes->len; j++) {
            const ProfTimelineBox *box = &g_array_index(boxes, ProfTimelineBox, j);
            GdkRGBA color = prof_timeline_color_of(self, box, PROF_SHADE_BEHIND_TEXT);
            float left = roundf(box->left), width = roundf(box->right) - left;
            prof_paint_fill(painter, &color, left, top, MAX(width - (width > 3), 1), height);
        }
    }
}

void prof_timeline_paint_title(ProfTimeline *self, const ProfPainter *painter, const ProfBand *band,
                               float top)
{
    const ProfLaneState *state = band->state;
    g_autofree char *busy_text = NULL;
    g_autofree char *label = describe_lane(self, band->lane, &busy_text);
    float height = floorf((float)band->height * self->line);
    if (band->y > 0)
        prof_paint_fill(painter, &painter->faint, 0, top, painter->width, 1);
    g_autoptr(PangoAttrList) bold = pango_attr_list_new();
    pango_attr_list_insert(bold, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    pango_layout_set_attributes(painter->text, state->is_collapsed ? NULL : bold);
    float width = MIN(prof_paint_measure(painter, label),
                      (state->is_collapsed ? 0.25F : 0.55F) * painter->width);
    if (state->is_collapsed) {
        GdkRGBA background = prof_color_named(GTK_WIDGET(self), "view_bg_color");
        prof_timeline_paint_gaps(self, painter, band->lane, top + 1, top + height, FALSE);
        paint_collapsed_calls(self, painter, band->lane, top + 1, height - 1);
        height -= UNCOVERED_PIXELS;
        prof_paint_fill(painter, &background, 0, top + 1, NAME_LEFT + width + 6, height - 1);
    }
    paint_icon(self, painter, state->is_collapsed ? "pan-end-symbolic" : "pan-down-symbolic", 0,
               top + height / 2, 0.8F);
    paint_icon(self, painter, "view-pin-symbolic", PROF_TITLE_ICON_WIDTH, top + height / 2,
               state->is_pinned ? 1 : 0.18F);
    top += (height - painter->line_height) / 2;
    pango_layout_set_width(painter->text, (int)(width + 1) * PANGO_SCALE);
    prof_paint_put(painter, NAME_LEFT, top, &painter->ink);
    pango_layout_set_attributes(painter->text, NULL);
    if (!busy_text || state->is_collapsed)
        return;
    prof_paint_measure(painter, busy_text);
    pango_layout_set_width(painter->text,
                           (int)MAX(painter->width - NAME_LEFT - width - 12, 0) * PANGO_SCALE);
    prof_paint_put(painter, NAME_LEFT + width + 12, top, &painter->dim);
}

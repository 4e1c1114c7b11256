/* Paints the timeline's lanes, one for each thread and device: their bands and calls. */
#include "core/base/display-format.h"
#include "core/base/host-calls.h"
#include "snapshot/text/units.h"
#include "ui/timeline/timeline-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define TEXT_MARGIN 4.0F
#define MIN_NAME_WIDTH 32
#define WIDTH_STEP 8 /* cut names round down to this, so that their layouts are reused */
#define MAX_LABELS 4000
#define MIN_ROUNDED_WIDTH 40
#define LEAST_OPACITY 0.22F /* of a merged box that is all but empty */

static PangoLayout *obtain_label(ProfTimeline *self, const char *name, int width)
{
    char key[48];
    g_snprintf(key, sizeof key, "%p %d", (const void *)name, width);
    PangoLayout *label = g_hash_table_lookup(self->labels, key);
    if (!label) {
        g_autofree char *printable = prof_dup_printable(name);
        label = gtk_widget_create_pango_layout(GTK_WIDGET(self), printable);
        pango_layout_set_auto_dir(label, FALSE);
        pango_layout_set_ellipsize(label, PANGO_ELLIPSIZE_END);
        pango_layout_set_width(label, width < 0 ? -1 : width * PANGO_SCALE);
        g_hash_table_insert(self->labels, g_strdup(key), label);
    }
    return label;
}

static void paint_text(ProfTimeline *self, const ProfPainter *painter, const ProfTimelineBox *box,
                       float top, const GdkRGBA *ink)
{
    float left = MAX(box->left, 0) + TEXT_MARGIN;
    float room = MIN(box->right, painter->width) - TEXT_MARGIN - left;
    if (room < MIN_NAME_WIDTH)
        return;
    int width;
    PangoLayout *name = obtain_label(self, box->series->name, -1);
    pango_layout_get_pixel_size(name, &width, NULL);
    /* In a narrow box, the function says more than its class. */
    if ((float)width > room)
        name = obtain_label(self, prof_name_in_brief(box->series->name),
                            (int)room / WIDTH_STEP * WIDTH_STEP);
    top += (self->line - 1 - painter->line_height) / 2;
    prof_draw_layout(painter->snapshot, name, left, top, ink);

    room -= (float)width + 2 * TEXT_MARGIN;
    if (room < 3 * self->line)
        return;
    g_autofree char *note = box->note ? prof_dup_printable(box->note) : NULL;
    /* Translators: how much of a box of many short calls is taken up by calls. */
    g_autofree char *rest =
        box->is_merged
            ? g_strdup_printf(_("%.0f%% in calls"), 100 * box->fullness)
            : g_strjoin(" · ", box->is_open ? _("not ended") : prof_format_duration(box->most).text,
                        note, NULL);
    if (prof_paint_measure(painter, rest) > room)
        pango_layout_set_width(painter->text, (int)room * PANGO_SCALE);
    prof_paint_put(painter, left + (float)width + 2 * TEXT_MARGIN, top,
                   ink == &painter->ink ? &painter->dim : ink);
}

GdkRGBA prof_timeline_color_of(ProfTimeline *self, const ProfTimelineBox *box, ProfShade shade)
{
    if (box->is_match)
        return prof_color_of_match();
    GdkRGBA color = prof_color_of_tint(
        prof_palette_look_up(&prof_session_get_view_nodes(self->session)->palette,
                             box->series->name, box->series->variant),
        shade);
    color.alpha *= prof_session_get_search(self->session)->key ? PROF_FADED : 1;
    color.alpha *= LEAST_OPACITY + (1 - LEAST_OPACITY) * (float)box->fullness;
    return color;
}

void prof_timeline_paint_box(ProfTimeline *self, const ProfPainter *painter,
                             const ProfTimelineBox *box, float top)
{
    gboolean is_faded = prof_session_get_search(self->session)->key && !box->is_match;
    float left = roundf(box->left), width = roundf(box->right) - left;
    /* A very narrow box in a pale colour could not be seen. */
    ProfShade shade = width < 3 ? PROF_SHADE_STRONG : PROF_SHADE_BEHIND_TEXT;
    GdkRGBA color = prof_timeline_color_of(self, box, shade);
    GdkRGBA faded_ink = painter->ink;
    faded_ink.alpha *= 1.5F * PROF_FADED;
    width = MAX(width - (width > 3), box->is_match ? 2 : 1);
    graphene_rect_t area = GRAPHENE_RECT_INIT(left, top, width, self->line - 1);
    if (width >= MIN_ROUNDED_WIDTH && !box->is_merged)
        prof_draw_rounded(painter->snapshot, &area, 3, &color);
    else
        gtk_snapshot_append_color(painter->snapshot, &color, &area);
    /* An underline tells many short calls from one long one. */
    if (box->is_merged && width >= 3) {
        GdkRGBA strong = prof_timeline_color_of(self, box, PROF_SHADE_STRONG);
        prof_paint_fill(painter, &strong, left, top + self->line - 4, width, 3);
    }
    paint_text(self, painter, box, top, is_faded ? &faded_ink : &painter->ink);
}

GArray *prof_timeline_lay_out(ProfTimeline *self, const ProfRow *row, float *now)
{
    ProfTimeScale scale = prof_timeline_scale(self);
    PROF_LOCK_HISTORY(self->history);
    *now = prof_timeline_x(&scale,
                           ((ProfHistoryRun *)self->history->runs->pdata[row->lane->run])->now);
    return prof_timeline_lay_out_row(self->history, row, &scale,
                                     prof_session_get_search(self->session));
}

static void paint_row(ProfTimeline *self, const ProfPainter *painter, const ProfBand *band,
                      float top)
{
    float now;
    g_autoptr(GArray) boxes = prof_timeline_lay_out(self, band->row, &now);
    if (band->row->kind == PROF_ROW_COUNTER)
        prof_timeline_paint_plot(self, painter, band, boxes, now);
    else
        for (guint i = 0; i < boxes->len; i++)
            prof_timeline_paint_box(self, painter, &g_array_index(boxes, ProfTimelineBox, i), top);
}

/* Each deeper level darkens it. */
static void paint_more_spans(ProfTimeline *self, const ProfPainter *painter, const ProfBand *band,
                             float top)
{
    const ProfRow *rows[PROF_MAX_LEVELS];
    guint count = 0;
    {
        PROF_LOCK_HISTORY(self->history);
        for (guint i = 0; i < band->lane->rows->len && count < PROF_MAX_LEVELS; i++) {
            const ProfRow *row = band->lane->rows->pdata[i];
            if (row->kind == PROF_ROW_SPANS && row->level >= PROF_SHOWN_SPAN_LEVELS)
                rows[count++] = row;
        }
    }
    GdkRGBA color = prof_color_of_text(GTK_WIDGET(self), 0.05F);
    for (guint i = 0; i < count; i++) {
        g_autoptr(GArray) boxes = prof_timeline_lay_out(self, rows[i], &(float){0});
        for (guint j = 0; j < boxes->len; j++) {
            const ProfTimelineBox *box = &g_array_index(boxes, ProfTimelineBox, j);
            prof_paint_fill(painter, &color, roundf(box->left), top,
                            MAX(roundf(box->right) - roundf(box->left), 1), self->line - 1);
        }
    }
    prof_paint_measure(painter, _("More spans overlap here. Click to show them."));
    prof_paint_put(painter, 6, top + 2, &painter->dim);
}

static void paint_queue_title(const ProfPainter *painter, const ProfBand *band, float top)
{
    guint number = band->row->group + 1;
    g_autofree char *title = g_strdup_printf(
        number < PROF_MAX_QUEUES ? _("Queue %u") : _("Queue %u and later ones"), number);
    prof_paint_measure(painter, title);
    prof_paint_put(painter, 6, top + 3, &painter->dim);
}

static void paint_lane(ProfTimeline *self, const ProfPainter *painter, const ProfBand *first,
                       const ProfBand *last)
{
    float bottom = prof_timeline_band_top(self, last) + (float)last->height * self->line;
    float rows_top = first < last ? prof_timeline_band_top(self, first + 1) : bottom;
    if (bottom < self->lanes_top || prof_timeline_band_top(self, first) > painter->height)
        return;
    prof_timeline_paint_gaps(self, painter, first->lane, MAX(rows_top, self->lanes_top),
                             MIN(bottom, painter->height), TRUE);
    for (const ProfBand *band = first; band <= last; band++) {
        float top = prof_timeline_band_top(self, band);
        if (top + band->height * self->line < self->lanes_top || top > painter->height)
            continue;
        if (band->kind == PROF_BAND_TITLE)
            prof_timeline_paint_title(self, painter, band, top);
        else if (band->kind == PROF_BAND_QUEUE)
            paint_queue_title(painter, band, top);
        else if (band->kind == PROF_BAND_WAITS)
            prof_timeline_paint_waits(self, painter, band, top);
        else if (band->kind == PROF_BAND_MORE_SPANS)
            paint_more_spans(self, painter, band, top);
        else if (band->kind == PROF_BAND_ROW)
            paint_row(self, painter, band, top);
    }
    /* Where a lane that is being dragged would go. */
    if (self->drag.has_moved && self->drag.kind == PROF_DRAG_REORDERS) {
        float top = prof_timeline_band_top(self, first);
        GdkRGBA accent = prof_color_named(GTK_WIDGET(self), "accent_color");
        if (self->drag.y >= top && self->drag.y < bottom)
            prof_draw_outline(painter->snapshot,
                              &GRAPHENE_RECT_INIT(0, top, painter->width, bottom - top), 3, 2,
                              &accent);
    }
}

static void paint_lanes_if(ProfTimeline *self, const ProfPainter *painter, gboolean are_held)
{
    const ProfBand *bands = (ProfBand *)self->bands->data;
    for (guint first = 0, i = 0; i < self->bands->len; i++) {
        if (i + 1 < self->bands->len && bands[i + 1].kind != PROF_BAND_TITLE)
            continue;
        if (prof_timeline_is_held(self, &bands[first]) == are_held)
            paint_lane(self, painter, &bands[first], &bands[i]);
        first = i + 1;
    }
}

void prof_timeline_paint_lanes(ProfTimeline *self, const ProfPainter *painter)
{
    if (g_hash_table_size(self->labels) > MAX_LABELS)
        g_hash_table_remove_all(self->labels);
    gtk_snapshot_push_clip(painter->snapshot,
                           &GRAPHENE_RECT_INIT(0, self->scrolled_top, painter->width,
                                               MAX(painter->height - self->scrolled_top, 0)));
    paint_lanes_if(self, painter, FALSE);
    gtk_snapshot_pop(painter->snapshot);
    paint_lanes_if(self, painter, TRUE);
    if (self->scrolled_top > self->lanes_top)
        prof_paint_fill(painter, &painter->dim, 0, self->scrolled_top - 1, painter->width, 1);
    if (self->bands->len == 0) {
        gboolean has_calls =
            self->order->states->len > 0 && self->window.extent.to > self->window.extent.from;
        float width = prof_paint_measure(painter, has_calls ? _("No calls are in view")
                                                            : _("No calls have been seen yet"));
        prof_paint_put(painter, (painter->width - width) / 2, painter->height / 2, &painter->dim);
    }
}

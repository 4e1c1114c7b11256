/* Paints the timeline's lanes, one for each thread and device: their titles and calls. */
#include "core/base/display-format.h"
#include "snapshot/text/name-forms.h"
#include "snapshot/text/units.h"
#include "ui/timeline/timeline-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define TEXT_MARGIN 4.0F
#define MIN_NAME_WIDTH 32
#define WIDTH_STEP 8 /* cut names round down to this, so that their layouts are reused */
#define MAX_LABELS 4000
#define MIN_ROUNDED_WIDTH 40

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
        name = obtain_label(self, prof_name_without_scope(box->series->name),
                            (int)room / WIDTH_STEP * WIDTH_STEP);
    top += (self->line - 1 - painter->line_height) / 2;
    prof_draw_layout(painter->snapshot, name, left, top, ink);

    room -= (float)width + 2 * TEXT_MARGIN;
    if (box->is_merged || room < 3 * self->line)
        return;
    g_autofree char *note = box->note ? prof_dup_printable(box->note) : NULL;
    g_autofree char *rest = g_strjoin(
        " · ", box->is_open ? _("not ended") : prof_format_duration(box->most).text, note, NULL);
    if (prof_paint_measure(painter, rest) > room)
        pango_layout_set_width(painter->text, (int)room * PANGO_SCALE);
    prof_paint_put(painter, left + (float)width + 2 * TEXT_MARGIN, top,
                   ink == &painter->ink ? &painter->dim : ink);
}

void prof_timeline_paint_box(ProfTimeline *self, const ProfPainter *painter,
                             const ProfTimelineBox *box, float top)
{
    gboolean is_faded = prof_session_get_search(self->session)->key && !box->is_match;
    float left = roundf(box->left), width = roundf(box->right) - left;
    /* A very narrow box in a pale colour could not be seen. */
    ProfShade shade = width < 3 ? PROF_SHADE_STRONG : PROF_SHADE_BEHIND_TEXT;
    GdkRGBA color =
        box->is_match ? prof_color_of_match() : prof_color_of_name(box->series->name, shade);
    GdkRGBA faded_ink = painter->ink;
    faded_ink.alpha *= 1.5F * PROF_FADED;
    color.alpha *= is_faded ? PROF_FADED : 1;
    width = MAX(width - (width > 3), box->is_match ? 2 : 1);
    graphene_rect_t area = GRAPHENE_RECT_INIT(left, top, width, self->line - 1);
    if (width >= MIN_ROUNDED_WIDTH && !box->is_merged)
        prof_draw_rounded(painter->snapshot, &area, 3, &color);
    else
        gtk_snapshot_append_color(painter->snapshot, &color, &area);
    /* An underline tells many short calls from one long one. */
    if (box->is_merged && width >= 3) {
        GdkRGBA strong = prof_color_of_name(box->series->name, PROF_SHADE_STRONG);
        strong.alpha = color.alpha;
        prof_paint_fill(painter, &strong, left, top + self->line - 4, width, 3);
    }
    paint_text(self, painter, box, top, is_faded ? &faded_ink : &painter->ink);
}

static GArray *lay_out(ProfTimeline *self, const ProfRow *row, float *now)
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
    g_autoptr(GArray) boxes = lay_out(self, band->row, &now);
    if (band->row->kind == PROF_ROW_COUNTER)
        prof_timeline_paint_plot(self, painter, band, boxes, now);
    else
        for (guint i = 0; i < boxes->len; i++)
            prof_timeline_paint_box(self, painter, &g_array_index(boxes, ProfTimelineBox, i), top);
}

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
    return self->history->runs->len > 1 ? g_strdup_printf(_("%s · pid %d"), label, run->pid)
                                        : g_steal_pointer(&label);
}

static void paint_title(ProfTimeline *self, const ProfPainter *painter, const ProfBand *band,
                        float top)
{
    g_autofree char *busy_text = NULL;
    g_autofree char *label = describe_lane(self, band->lane, &busy_text);
    if (band->y > 0)
        prof_paint_fill(painter, &painter->faint, 0, top, painter->width, 1);
    top += ((float)band->height * self->line - painter->line_height) / 2;
    g_autoptr(PangoAttrList) bold = pango_attr_list_new();
    pango_attr_list_insert(bold, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    pango_layout_set_attributes(painter->text, bold);
    float width = MIN(prof_paint_measure(painter, label), 0.55F * painter->width);
    pango_layout_set_width(painter->text, (int)(width + 1) * PANGO_SCALE);
    prof_paint_put(painter, 6, top, &painter->ink);
    pango_layout_set_attributes(painter->text, NULL);
    prof_paint_measure(painter, busy_text ? busy_text : "");
    prof_paint_put(painter, width + 18, top, &painter->dim);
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
    float rows_top = prof_timeline_band_top(self, first + 1);
    if (bottom < self->lanes_top || prof_timeline_band_top(self, first) > painter->height)
        return;
    prof_timeline_paint_gaps(self, painter, first->lane, MAX(rows_top, self->lanes_top),
                             MIN(bottom, painter->height));
    for (const ProfBand *band = first; band <= last; band++) {
        float top = prof_timeline_band_top(self, band);
        if (top + band->height * self->line < self->lanes_top || top > painter->height)
            continue;
        if (band->kind == PROF_BAND_TITLE)
            paint_title(self, painter, band, top);
        else if (band->kind == PROF_BAND_QUEUE)
            paint_queue_title(painter, band, top);
        else if (band->kind == PROF_BAND_WAITS)
            prof_timeline_paint_waits(self, painter, band, top);
        else
            paint_row(self, painter, band, top);
    }
}

void prof_timeline_paint_lanes(ProfTimeline *self, const ProfPainter *painter)
{
    if (g_hash_table_size(self->labels) > MAX_LABELS)
        g_hash_table_remove_all(self->labels);
    const ProfBand *bands = (ProfBand *)self->bands->data;
    for (guint first = 0, i = 0; i < self->bands->len; i++) {
        if (i + 1 == self->bands->len || bands[i + 1].kind == PROF_BAND_TITLE) {
            paint_lane(self, painter, &bands[first], &bands[i]);
            first = i + 1;
        }
    }
    if (self->bands->len == 0) {
        float width = prof_paint_measure(painter, _("No calls have been seen yet"));
        prof_paint_put(painter, (painter->width - width) / 2, painter->height / 2, &painter->dim);
    }
}

/* Hatches the intervals in which a lane of the timeline lacks events, and says how many it
 * lacks. */
#include "core/view/columns.h"
#include "ui/timeline/timeline-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define JOINING_PIXELS 4

typedef struct {
    float left, right;
    ProfGap gap;
} GapBox;

/* Gaps that are too close to tell apart are drawn as one. */
static void add_gap_boxes(GArray *boxes, const GArray *gaps, const ProfTimeScale *scale)
{
    for (guint i = 0; i < gaps->len; i++) {
        ProfGap gap = g_array_index(gaps, ProfGap, i);
        if (!prof_interval_touches(scale->interval, gap.from, gap.to))
            continue;
        GapBox box = {floorf(prof_timeline_x(scale, gap.from)),
                      ceilf(prof_timeline_x(scale, gap.to)), gap};
        GapBox *last = boxes->len > 0 ? &g_array_index(boxes, GapBox, boxes->len - 1) : NULL;
        if (last && last->gap.cause == gap.cause && box.left - last->right < JOINING_PIXELS) {
            last->right = MAX(last->right, box.right);
            last->gap.count += gap.count;
            last->gap.is_estimate |= gap.is_estimate;
        } else {
            g_array_append_val(boxes, box);
        }
    }
}

static GArray *list_gap_boxes(ProfTimeline *self, const ProfLane *lane)
{
    ProfTimeScale scale = prof_timeline_scale(self);
    GArray *boxes = g_array_new(FALSE, FALSE, sizeof(GapBox));
    PROF_LOCK_HISTORY(self->history);
    add_gap_boxes(boxes, lane->discarded, &scale);
    add_gap_boxes(boxes, lane->gaps, &scale);
    return boxes;
}

static char *describe(const ProfGap *gap, const char *number)
{
    if (gap->cause == PROF_GAP_BEFORE_VIEWER)
        return g_strdup_printf(g_dngettext(NULL, "%s event from before the viewer attached",
                                           "%s events from before the viewer attached", gap->count),
                               number);
    if (gap->cause == PROF_GAP_DISCARDED)
        return g_strdup_printf(g_dngettext(NULL, "%s event dropped to keep the history’s size",
                                           "%s events dropped to keep the history’s size",
                                           gap->count),
                               number);
    return g_strdup_printf(g_dngettext(NULL, "%s event missed", "%s events missed", gap->count),
                           number);
}

void prof_timeline_paint_gaps(ProfTimeline *self, const ProfPainter *painter, const ProfLane *lane,
                              float top, float bottom, gboolean has_labels)
{
    g_autoptr(GArray) boxes = list_gap_boxes(self, lane);
    for (guint i = 0; bottom > top && i < boxes->len; i++) {
        const GapBox *box = &g_array_index(boxes, GapBox, i);
        float left = MAX(box->left, 0), room = MIN(box->right, painter->width) - left;
        prof_draw_hatching(painter->snapshot,
                           &GRAPHENE_RECT_INIT(left, top, MAX(room, 2), bottom - top),
                           &painter->faint);
        if (!has_labels || room < self->line || box->gap.count == 0)
            continue;
        g_autofree char *number = g_strconcat(box->gap.is_estimate ? "≈" : "",
                                              prof_format_count(box->gap.count).text, NULL);
        g_autofree char *text = describe(&box->gap, number);
        float width = prof_paint_measure(painter, text);
        if (width > room)
            width = prof_paint_measure(painter, number);
        /* The label prefers the line of the lane's title, where no call can cover it, as long as it
         * stays clear of the title. */
        float x = left + room - width - 2, y = top - painter->line_height - 3;
        gboolean fits_above = y >= self->lanes_top &&
                              x > painter->width * (lane->kind == PROF_KIND_DEVICE ? 0.8F : 0.25F);
        if (width <= room)
            prof_paint_put(painter, fits_above ? x : left + (room - width) / 2,
                           fits_above ? y : bottom - painter->line_height - 3, &painter->dim);
    }
}

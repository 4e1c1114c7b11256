/* Where a lane's events are missing, and how many. */
#include "core/view/columns.h"
#include "ui/timeline/timeline-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define HATCH 8
#define JOINING_PIXELS 4

typedef struct {
    float left, right;
    ProfGap gap;
} Patch;

/* Gaps that are too close to tell apart are drawn as one. */
static void add_patches(GArray *patches, const GArray *gaps, const ProfTimeScale *scale)
{
    for (guint i = 0; i < gaps->len; i++) {
        ProfGap gap = g_array_index(gaps, ProfGap, i);
        if (!prof_interval_touches(scale->interval, gap.from, gap.to))
            continue;
        Patch patch = {floorf(prof_timeline_x(scale, gap.from)),
                       ceilf(prof_timeline_x(scale, gap.to)), gap};
        Patch *last = patches->len > 0 ? &g_array_index(patches, Patch, patches->len - 1) : NULL;
        if (last && last->gap.cause == gap.cause && patch.left - last->right < JOINING_PIXELS) {
            last->right = MAX(last->right, patch.right);
            last->gap.count += gap.count;
            last->gap.is_estimate |= gap.is_estimate;
        } else {
            g_array_append_val(patches, patch);
        }
    }
}

static GArray *list_patches(ProfTimeline *self, const ProfLane *lane)
{
    ProfTimeScale scale = prof_timeline_scale(self);
    GArray *patches = g_array_new(FALSE, FALSE, sizeof(Patch));
    PROF_LOCK_HISTORY(self->history);
    add_patches(patches, lane->discarded, &scale);
    add_patches(patches, lane->gaps, &scale);
    return patches;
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

static void hatch(const ProfPainter *painter, const graphene_rect_t *area)
{
    graphene_rect_t tile = GRAPHENE_RECT_INIT(0, 0, HATCH, HATCH);
    gtk_snapshot_push_repeat(painter->snapshot, area, &tile);
    for (int i = 0; i < HATCH; i++)
        prof_paint_fill(painter, &painter->faint, (float)i,
                        (float)(HATCH - 2 - i + HATCH * (i == HATCH - 1)), 1, 2);
    gtk_snapshot_pop(painter->snapshot);
}

void prof_timeline_paint_gaps(ProfTimeline *self, const ProfPainter *painter, const ProfLane *lane,
                              float top, float bottom)
{
    g_autoptr(GArray) patches = list_patches(self, lane);
    for (guint i = 0; bottom > top && i < patches->len; i++) {
        const Patch *patch = &g_array_index(patches, Patch, i);
        float left = MAX(patch->left, 0), room = MIN(patch->right, painter->width) - left;
        hatch(painter, &GRAPHENE_RECT_INIT(left, top, MAX(room, 2), bottom - top));
        if (room < self->line)
            continue;
        g_autofree char *number = g_strconcat(patch->gap.is_estimate ? "≈" : "",
                                              prof_format_count(patch->gap.count).text, NULL);
        g_autofree char *text = describe(&patch->gap, number);
        float width = prof_paint_measure(painter, text);
        if (width > room)
            width = prof_paint_measure(painter, number);
        /* In the title's line, where no call can cover it; at its right, clear of the title. */
        float x = left + room - width - 2, y = top - painter->line_height - 3;
        gboolean fits_above = y >= self->lanes_top &&
                              x > painter->width * (lane->kind == PROF_KIND_DEVICE ? 0.8F : 0.25F);
        if (width <= room)
            prof_paint_put(painter, fits_above ? x : left + (room - width) / 2,
                           fits_above ? y : bottom - painter->line_height - 3, &painter->dim);
    }
}

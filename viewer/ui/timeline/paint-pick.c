/* Highlights the timeline's picked call: its interval across all lanes and, for a command, a line
 * from where the host enqueued it. */
#include "ui/timeline/timeline-private.h"

#include <math.h>

static graphene_rect_t area_of(ProfTimeline *self, const ProfCall *call, const ProfBand *band)
{
    ProfTimeScale scale = prof_timeline_scale(self);
    float left = roundf(prof_timeline_x(&scale, call->begin));
    float width = MAX(roundf(prof_timeline_x(&scale, call->end)) - left, 3);
    if (!band)
        return GRAPHENE_RECT_INIT(left, self->lanes_top - 2, width,
                                  (float)gtk_widget_get_height(GTK_WIDGET(self)));
    return GRAPHENE_RECT_INIT(left, prof_timeline_band_top(self, band), width,
                              (float)band->height * self->line - 1);
}

/* A vertical line from where the command was enqueued, and a horizontal one for its wait. */
static void paint_queue_wait(ProfTimeline *self, const ProfPainter *painter, const ProfCall *call,
                             const graphene_rect_t *command)
{
    ProfTimeScale scale = prof_timeline_scale(self);
    GdkRGBA accent = prof_color_named(GTK_WIDGET(self), "accent_color");
    float x = roundf(prof_timeline_x(&scale, call->begin - call->command.queue_wait));
    float y = roundf(command->origin.y + command->size.height / 2), from = y - self->line / 3;
    const ProfBand *band =
        self->has_enqueuer ? prof_timeline_band_of(self, self->enqueuer.row) : NULL;
    if (band) {
        graphene_rect_t zone = area_of(self, &self->enqueuer, band);
        prof_draw_outline(painter->snapshot, &zone, 3, 2, &accent);
        from = zone.origin.y + (zone.origin.y < y ? zone.size.height : 0);
    }
    prof_paint_fill(painter, &accent, x - 1, MIN(from, y), 2, fabsf(y - from) + 1);
    prof_paint_fill(painter, &accent, x - 1, y - 1, command->origin.x - x + 1, 2);
}

void prof_timeline_paint_pick(ProfTimeline *self, const ProfPainter *painter)
{
    const ProfCall *call = prof_session_get_call(self->session);
    if (!call)
        return;
    const ProfBand *band = prof_timeline_band_of(self, call->row);
    graphene_rect_t column = area_of(self, call, NULL), area = area_of(self, call, band);
    GdkRGBA edge = prof_color_of_text(GTK_WIDGET(self), 0.25F);
    prof_paint_fill(painter, &edge, column.origin.x, column.origin.y, 1, column.size.height);
    prof_paint_fill(painter, &edge, column.origin.x + column.size.width - 1, column.origin.y, 1,
                    column.size.height);
    if (!band || (area.origin.y < self->scrolled_top && self->scrolled_top > self->lanes_top &&
                  !prof_timeline_is_held(self, band)))
        return;
    /* The call's box is painted again, since the history may have dropped its event. */
    if (call->kind != PROF_KIND_COUNTER && call->state != PROF_CALL_OPEN) {
        const ProfSearch *search = prof_session_get_search(self->session);
        GdkRGBA background = prof_color_named(GTK_WIDGET(self), "view_bg_color");
        gtk_snapshot_append_color(painter->snapshot, &background, &area);
        prof_timeline_paint_box(
            self, painter,
            &(ProfTimelineBox){.left = area.origin.x,
                               .right = area.origin.x + area.size.width,
                               .series = call->series,
                               .most = call->amount,
                               .fullness = 1,
                               .is_match = prof_search_matches(search, call->series->search_key),
                               .note = *call->note ? (char *)call->note : NULL},
            area.origin.y);
    }
    if (prof_call_has_queue(call))
        paint_queue_wait(self, painter, call, &area);
    prof_draw_outline(painter->snapshot, &area, 3, 2, &painter->ink);
}

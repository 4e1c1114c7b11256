/* What the timeline's own files share. */
#pragma once

#include "core/layout/timeline-layout.h"
#include "ui/common/drawing.h"
#include "ui/timeline/timeline.h"

typedef enum {
    PROF_DRAG_PANS,
    PROF_DRAG_SELECTS, /* a range */
    PROF_DRAG_SEEKS,   /* in the strip */
} ProfDragKind;

struct _ProfTimeline {
    GtkWidget parent_instance;
    ProfSession *session;
    ProfHistory *history;
    ProfTimeWindow window;
    GtkAdjustment *scroll;
    GArray *bands;
    GHashTable *labels; /* layouts of names, which are dear to make */

    /* In pixels. The strip is on top, then the ruler, then the lanes. */
    float line, ruler_top, lanes_top;

    const ProfRow *row_to_reveal;
    ProfCall enqueuer; /* of the picked call, if `has_enqueuer` */
    gboolean has_enqueuer;

    double pointer_x, pinch;
    struct {
        ProfDragKind kind;
        gboolean has_moved;
        double x, y; /* as last seen */
        ProfInterval range;
    } drag;
};

/* After any change to `window`. */
void prof_timeline_moved(ProfTimeline *self);

/* Picks it out, and brings it into view at the same zoom. */
void prof_timeline_step_to(ProfTimeline *self, const ProfCall *call);

ProfTimeScale prof_timeline_scale(ProfTimeline *self);
ProfTimeScale prof_timeline_strip_scale(ProfTimeline *self);

float prof_timeline_band_top(ProfTimeline *self, const ProfBand *band);
const ProfBand *prof_timeline_band_at(ProfTimeline *self, double y);
const ProfBand *prof_timeline_band_of(ProfTimeline *self, const ProfRow *row);

/* The call at a point: in the lanes, or the longest iteration there in the strip. */
gboolean prof_timeline_call_at(ProfTimeline *self, double x, double y, ProfCall *call);

void prof_timeline_connect_pointer(ProfTimeline *self);
gboolean prof_timeline_on_key(ProfTimeline *self, guint key, guint code, GdkModifierType modifiers);

void prof_timeline_paint_strip(ProfTimeline *self, const ProfPainter *painter);
void prof_timeline_paint_ruler(ProfTimeline *self, const ProfPainter *painter);
void prof_timeline_paint_lanes(ProfTimeline *self, const ProfPainter *painter);
void prof_timeline_paint_box(ProfTimeline *self, const ProfPainter *painter,
                             const ProfTimelineBox *box, float top);
void prof_timeline_paint_gaps(ProfTimeline *self, const ProfPainter *painter, const ProfLane *lane,
                              float top, float bottom);

/* The picked call, and what goes with it. */
void prof_timeline_paint_pick(ProfTimeline *self, const ProfPainter *painter);

/* The x of a moment, brought to just outside the widget if it is far off. */
static inline float prof_timeline_x(const ProfTimeScale *scale, ProfTimestamp timestamp)
{
    double x = prof_time_scale_x(scale, timestamp);
    return (float)CLAMP(x, -8, scale->width + 8);
}

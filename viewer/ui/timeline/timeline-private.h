/* The timeline widget's state, and the functions that its input and painting files share. */
#pragma once

#include "core/layout/timeline-layout.h"
#include "ui/common/drawing.h"
#include "ui/timeline/timeline.h"

typedef enum {
    PROF_DRAG_PANS,
    PROF_DRAG_SELECTS, /* selects a range */
    PROF_DRAG_SEEKS,   /* moves the view along the overview strip */
    PROF_DRAG_REORDERS,
} ProfDragKind;

struct _ProfTimeline {
    GtkWidget parent_instance;
    ProfSession *session;
    ProfHistory *history;
    ProfTimeWindow window;
    GtkAdjustment *scroll;
    GArray *bands; /* (element-type ProfBand) */
    ProfLaneOrder *order;
    GHashTable *labels; /* a cache of the PangoLayouts of names, which are slow to make */

    /* In pixels; `line` is the height of a row. The overview strip is on top, then the ruler, then
     * the lanes. Those that scroll start at `scrolled_top`, below the pinned ones. */
    float line, ruler_top, lanes_top, scrolled_top;

    const ProfRow *row_to_reveal;
    ProfCall enqueuer; /* the zone that enqueued the picked call, if `has_enqueuer` */
    gboolean has_enqueuer;

    double pointer_x, pinch;
    ProfLaneState *pointed; /* (nullable) the lane that the pointer was last in */
    struct {
        ProfDragKind kind;
        gboolean has_moved;
        double x, y; /* as last seen */
        ProfInterval range;
        ProfLaneState *lane;
    } drag;
};

/* Call this after any change to `window` or `order`. */
void prof_timeline_moved(ProfTimeline *self);

/* The same, but the rows stay as they are, so that a click finds what it was aimed at. */
void prof_timeline_redraw(ProfTimeline *self);

/* Picks the call, and brings it into view at the same zoom. */
void prof_timeline_step_to(ProfTimeline *self, const ProfCall *call);

ProfTimeScale prof_timeline_scale(ProfTimeline *self);
ProfTimeScale prof_timeline_strip_scale(ProfTimeline *self);

float prof_timeline_band_top(ProfTimeline *self, const ProfBand *band);

/* Whether the band stays in place while the lanes scroll. */
static inline gboolean prof_timeline_is_held(ProfTimeline *self, const ProfBand *band)
{
    return band->state->is_pinned && self->scrolled_top > self->lanes_top;
}

/* Both return (transfer none) (nullable). */
const ProfBand *prof_timeline_band_at(ProfTimeline *self, double y);
const ProfBand *prof_timeline_band_of(ProfTimeline *self, const ProfRow *row);

/* Finds the call at a point in the lanes, or the longest iteration at a point in the strip. */
gboolean prof_timeline_call_at(ProfTimeline *self, double x, double y, ProfCall *call);

/* A title has an arrow, then a pin, then the lane's name. Each of the first two is this wide. */
#define PROF_TITLE_ICON_WIDTH 16

/* Adds the actions "lane.toggle", "lane.pin", "lane.move" and "lane.collapse-all". They act on the
 * lane that the pointer was last in, or that a call was picked in since. */
void prof_timeline_install_lane_actions(GtkWidgetClass *class);
void prof_timeline_add_lane_menu(ProfTimeline *self);

/* FALSE unless a click there arranges the lanes. */
gboolean prof_timeline_click_band(ProfTimeline *self, const ProfBand *band, double x);

void prof_timeline_connect_pointer(ProfTimeline *self);
gboolean prof_timeline_on_key(ProfTimeline *self, guint key, guint code, GdkModifierType modifiers);

void prof_timeline_paint_strip(ProfTimeline *self, const ProfPainter *painter);
void prof_timeline_paint_ruler(ProfTimeline *self, const ProfPainter *painter);
void prof_timeline_paint_lanes(ProfTimeline *self, const ProfPainter *painter);
void prof_timeline_paint_title(ProfTimeline *self, const ProfPainter *painter, const ProfBand *band,
                               float top);

/* Returns (transfer full) (element-type ProfTimelineBox). `*now` gets the x of the run's present.
 */
GArray *prof_timeline_lay_out(ProfTimeline *self, const ProfRow *row, float *now);

GdkRGBA prof_timeline_color_of(ProfTimeline *self, const ProfTimelineBox *box, ProfShade shade);
void prof_timeline_paint_box(ProfTimeline *self, const ProfPainter *painter,
                             const ProfTimelineBox *box, float top);
/* `boxes` are those of a counter's row. Its last value lasts until the x `now`. */
void prof_timeline_paint_plot(ProfTimeline *self, const ProfPainter *painter, const ProfBand *band,
                              const GArray *boxes, float now);
void prof_timeline_paint_gaps(ProfTimeline *self, const ProfPainter *painter, const ProfLane *lane,
                              float top, float bottom, gboolean has_labels);

void prof_timeline_paint_waits(ProfTimeline *self, const ProfPainter *painter, const ProfBand *band,
                               float top);

/* Returns (transfer full) the tooltip for a point in a lane's band of waits. */
char *prof_timeline_describe_waits(ProfTimeline *self, const ProfLane *lane, double x);

/* Highlights the picked call, and for a command the zone that enqueued it. */
void prof_timeline_paint_pick(ProfTimeline *self, const ProfPainter *painter);

/* The x of a timestamp, clamped to just outside the widget. */
static inline float prof_timeline_x(const ProfTimeScale *scale, ProfTimestamp timestamp)
{
    double x = prof_time_scale_x(scale, timestamp);
    return (float)CLAMP(x, -8, scale->width + 8);
}

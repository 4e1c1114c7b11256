/* Lists the timeline's bands, which are its horizontal strips: titles, and rows of calls. The
 * caller must hold the history's lock. */
#pragma once

#include "core/layout/lane-order.h"

/* Spans that overlap more deeply share one band, until the user asks for them. */
#define PROF_SHOWN_SPAN_LEVELS 3

typedef enum {
    PROF_BAND_TITLE, /* of a thread or device; a collapsed lane has no other band */
    PROF_BAND_QUEUE, /* the title of a queue, if the device has several */
    PROF_BAND_WAITS, /* see waits-layout.h */
    PROF_BAND_ROW,
    PROF_BAND_MORE_SPANS, /* its row is the first of those that it stands for */
    PROF_BAND_GAP,        /* room to show a gap, in a lane with no calls in view */
} ProfBandKind;

typedef struct {
    ProfBandKind kind;
    ProfLaneState *state;
    const ProfLane *lane;
    const ProfRow *row; /* (nullable) */
    double y, height;   /* in lines */
} ProfBand;

/* Returns (transfer full) (element-type ProfBand) the bands from the top, those of pinned lanes
 * first. A row needs a call in `interval`, unless it is `kept` (nullable). The row of iterations is
 * not among them. */
GArray *prof_timeline_list_bands(const ProfHistory *history, ProfLaneOrder *order,
                                 ProfInterval interval, const ProfRow *kept);

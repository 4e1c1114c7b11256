/* Computes where the timeline's rows and boxes go, at a cost that depends on the number of pixels
 * rather than of events. The caller must hold the history's lock. */
#pragma once

#include "core/history/history.h"

/* A band is one horizontal strip of the timeline: a title or a row of calls. */
typedef enum {
    PROF_BAND_TITLE, /* of a thread or device */
    PROF_BAND_QUEUE, /* the title of a queue, if the device has several */
    PROF_BAND_WAITS, /* see waits-layout.h */
    PROF_BAND_ROW,
} ProfBandKind;

typedef struct {
    ProfBandKind kind;
    const ProfLane *lane;
    const ProfRow *row; /* (nullable) NULL for a lane's title */
    double y, height;   /* in lines */
} ProfBand;

/* Returns (transfer full) (element-type ProfBand) the bands from the top. The row of iterations is
 * not among them. */
GArray *prof_timeline_list_bands(const ProfHistory *history);

typedef struct {
    ProfInterval interval;
    double width; /* in pixels */
} ProfTimeScale;

double prof_time_scale_x(const ProfTimeScale *scale, ProfTimestamp timestamp);
ProfTimestamp prof_time_scale_timestamp(const ProfTimeScale *scale, double x);

/* A round step between the ruler's marks, in ns, that is at least `pixels` wide. */
int64_t prof_time_scale_step(const ProfTimeScale *scale, double pixels);

typedef struct {
    float left, right;
    const ProfSeries *series; /* for merged calls, the series of a long one */
    double least, most, last; /* of the durations or values; only `most` for a row of zones */
    gboolean is_merged;       /* it stands for calls that are too short to draw apart */
    gboolean is_open, is_match;
    char *note; /* (nullable) valid UTF-8; NULL also if the box has no room for it */
} ProfTimelineBox;

/* Returns (transfer full) (element-type ProfTimelineBox) the boxes from the left. For a counter,
 * the first box is its last value before the interval. */
GArray *prof_timeline_lay_out_row(ProfHistory *history, const ProfRow *row,
                                  const ProfTimeScale *scale, const ProfSearch *search);

/* Computes where the timeline's boxes go, at a cost that depends on the number of pixels
 * rather than of events. The caller must hold the history's lock. */
#pragma once

#include "core/layout/timeline-bands.h"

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
    const ProfSeries *series; /* for merged calls, that with the most time */
    double least, most, last; /* of the durations or values; only for a plot, and one call */
    double ns, fullness;      /* of merged calls: their time, and its share of the box */
    gboolean is_merged;       /* it stands for calls that are too short to draw apart */
    gboolean is_open, is_match;
    char *note; /* (nullable) valid UTF-8; NULL also if the box has no room for it */
} ProfTimelineBox;

/* Returns (transfer full) (element-type ProfTimelineBox) the boxes from the left. For a counter,
 * the first box is its last value before the interval. */
GArray *prof_timeline_lay_out_row(ProfHistory *history, const ProfRow *row,
                                  const ProfTimeScale *scale, const ProfSearch *search);

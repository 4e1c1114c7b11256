/* Where things go on the timeline. The cost follows the pixels, not the events.
 * The history must be locked. */
#pragma once

#include "core/history/history.h"

typedef enum {
    PROF_BAND_TITLE, /* of a thread or device */
    PROF_BAND_QUEUE, /* the title of a queue, if the device has several */
    PROF_BAND_ROW,
} ProfBandKind;

typedef struct {
    ProfBandKind kind;
    const ProfLane *lane;
    const ProfRow *row; /* NULL for a lane's title */
    double y, height;   /* in lines */
} ProfBand;

/* ProfBand from the top. Iterations are not among them. */
GArray *prof_timeline_list_bands(const ProfHistory *history);

typedef struct {
    ProfInterval interval;
    double width; /* in pixels */
} ProfTimeScale;

double prof_time_scale_x(const ProfTimeScale *scale, ProfTimestamp timestamp);
ProfTimestamp prof_time_scale_timestamp(const ProfTimeScale *scale, double x);

/* A round step between the ruler's marks that is at least so many pixels. */
int64_t prof_time_scale_step(const ProfTimeScale *scale, double pixels);

typedef struct {
    float left, right;
    const ProfSeries *series; /* of a crowd, that of a long call in it */
    double least, most, last; /* of the durations or values; only `most` for a row of zones */
    gboolean is_crowd;        /* of calls that are too short to draw apart */
    gboolean is_open, is_match;
    char *note; /* valid UTF-8; NULL if there is none or no room for it */
} ProfTimelineBox;

/* ProfTimelineBox from the left. A counter's start with the last value before the interval. */
GArray *prof_timeline_lay_out_row(ProfHistory *history, const ProfRow *row,
                                  const ProfTimeScale *scale, const ProfSearch *search);

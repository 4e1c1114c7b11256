/* Draws a histogram, and keeps the geometry that the widget needs to find a bar under the
 * pointer. */
#pragma once

#include "core/layout/histogram-layout.h"
#include "ui/common/drawing.h"

typedef struct {
    ProfHistogramLayout layout;
    gboolean is_without_first; /* for the caller to set: see later-calls.h */
    float left, right, top, bottom;
} ProfHistogramPlot;

/* Fills in `plot` and draws it. The view node's figures need at least one bucket. Its baseline, if
 * it has one, is drawn as an outline, scaled to the same number of calls. */
void prof_histogram_paint(ProfHistogramPlot *plot, const ProfPainter *painter,
                          const ProfViewNode *view_node, gboolean logarithmic);

/* The left and right edges, in pixels, of a bar of `plot->layout`. */
void prof_histogram_plot_span(const ProfHistogramPlot *plot, const ProfBucket *bar, float *from,
                              float *to);

/* Draws a histogram, and says where its bars went. */
#pragma once

#include "core/layout/histogram-layout.h"
#include "ui/common/drawing.h"

typedef struct {
    ProfHistogramLayout layout;
    float left, right, top, bottom;
} ProfHistogramPlot;

/* The view node needs a bucket. Its baseline, if it has one, is drawn as an outline, scaled to the
 * same number of calls. */
void prof_histogram_paint(ProfHistogramPlot *plot, const ProfPainter *painter,
                          const ProfViewNode *view_node, gboolean logarithmic);

void prof_histogram_plot_span(const ProfHistogramPlot *plot, const ProfBucket *bar, float *from,
                              float *to);

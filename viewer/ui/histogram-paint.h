/* Draws a histogram, and says where its bars went. */
#pragma once

#include "core/histogram-layout.h"
#include "ui/drawing.h"

typedef struct {
    ProfHistogramLayout layout;
    float left, right, top, bottom;
} ProfHistogramPlot;

/* The item needs a bucket. Its baseline, if it has one, is drawn as an outline, scaled to the same
 * number of calls. */
void prof_histogram_paint(ProfHistogramPlot *plot, const ProfPainter *painter, const ProfItem *item,
                          gboolean logarithmic);

/* Bars are numbered from 0, which is the outliers below; the last is those above. Either may be
 * empty, and so may any that is there only for the baseline. */
const ProfBucket *prof_histogram_plot_bar(const ProfHistogramPlot *plot, guint number);
void prof_histogram_plot_span(const ProfHistogramPlot *plot, const ProfBucket *bar, float *from,
                              float *to);

static inline guint prof_histogram_plot_count(const ProfHistogramPlot *plot)
{
    return plot->layout.bar_count + 2;
}

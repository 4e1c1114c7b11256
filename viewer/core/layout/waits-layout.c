#include "core/layout/waits-layout.h"

#include <math.h>

/* Columns lie on a grid that starts with the run, so that they do not flicker as they scroll. */
static ProfInterval column_around(const ProfTimeScale *scale, ProfTimestamp timestamp)
{
    int64_t ns = (int64_t)ceil((double)MAX(scale->interval.to - scale->interval.from, 1) /
                               MAX(scale->width, 1));
    ProfTimestamp from = timestamp - (timestamp % ns + ns) % ns;
    return (ProfInterval){from, from + ns};
}

ProfInterval prof_waits_column_at(const ProfTimeScale *scale, double x)
{
    return column_around(scale, prof_time_scale_timestamp(scale, x));
}

static void add_box(GArray *boxes, ProfWaitsBox box)
{
    ProfWaitsBox *last =
        boxes->len > 0 ? &g_array_index(boxes, ProfWaitsBox, boxes->len - 1) : NULL;
    if (last && last->right == box.left && last->runnable == box.runnable &&
        last->blocked == box.blocked)
        last->right = box.right;
    else if (box.runnable > 0 || box.blocked > 0)
        g_array_append_val(boxes, box);
}

GArray *prof_waits_lay_out(const ProfHistory *history, const ProfLane *lane,
                           const ProfTimeScale *scale)
{
    GArray *boxes = g_array_new(FALSE, FALSE, sizeof(ProfWaitsBox));
    for (ProfInterval column = column_around(scale, scale->interval.from);
         column.from < scale->interval.to; column = column_around(scale, column.to)) {
        ProfStateTimes times = prof_waits_measure(history, lane, column);
        double ns = (double)(column.to - column.from);
        add_box(boxes, (ProfWaitsBox){(float)prof_time_scale_x(scale, column.from),
                                      (float)prof_time_scale_x(scale, column.to),
                                      (float)((double)times.ns[PROF_THREAD_RUNNABLE] / ns),
                                      (float)((double)times.ns[PROF_THREAD_BLOCKED] / ns)});
    }
    return boxes;
}

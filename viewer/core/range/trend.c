#include "core/range/trend.h"

#include "core/range/subtract.h"

#include <math.h>

static ProfTotals read_at(const ProfCheckpoint *checkpoint, const ProfCheckpoint *as_of,
                          const ProfNode *node)
{
    g_autoptr(GPtrArray) runs = prof_checkpoint_match_runs(checkpoint, as_of->runs);
    return prof_checkpoint_read(checkpoint, runs, node, prof_node_tree(node)->metric);
}

static ProfTrendPoint measure_step(const ProfCheckpoint *from, const ProfCheckpoint *to,
                                   const ProfNode *node)
{
    /* Not the last step's `after`, since a run that has been reset starts from nothing. */
    ProfTotals before = from ? read_at(from, to, node) : (ProfTotals){0};
    ProfTotals after = read_at(to, to, node);
    ProfFigures calls = prof_subtract_figures(&after.figures, &before.figures);
    ProfTrendPoint point = {{from ? from->at : MIN(to->at, 0), to->at}, calls.count, NAN, NAN};
    if (calls.count > 0 && node->kind == PROF_KIND_COUNTER) {
        ProfValues values = prof_subtract_values(&after.values, &before.values, &calls);
        point.mean = prof_values_mean(&values);
    } else if (calls.count > 0) {
        point.mean = (double)prof_figures_mean(&calls);
        point.p99 = (double)prof_figures_percentile(&calls, 99);
    }
    prof_figures_clear(&before.figures);
    prof_figures_clear(&after.figures);
    prof_figures_clear(&calls);
    return point;
}

GArray *prof_trend_measure(const ProfTimedSnapshot *timed, const ProfNode *node)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(ProfTrendPoint));
    const GPtrArray *list = timed->checkpoints;
    for (guint i = 0; list && i < list->len; i++) {
        ProfTrendPoint point =
            measure_step(i > 0 ? list->pdata[i - 1] : NULL, list->pdata[i], node);
        if (point.count > 0)
            g_array_append_val(points, point);
    }
    return points;
}

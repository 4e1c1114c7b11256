#include "core/diff/drift.h"

#include <math.h>

#define MIN_SHARE 0.005 /* of all self time; smaller zones are mostly jitter */
#define MIN_ZONES 3
#define MIN_CHANGE 0.05
#define MIN_AGREEING 0.8

/* Self time, since one slow zone also slows all the zones around it. */
static double self_per_call(const ProfChange *change, ProfSide side)
{
    return prof_change_figure(change, side, PROF_FIGURE_SELF) /
           prof_change_figure(change, side, PROF_FIGURE_CALLS);
}

static double base_self(const ProfChange *change)
{
    double ratio = self_per_call(change, PROF_SIDE_NEW) / self_per_call(change, PROF_SIDE_BASE);
    return isfinite(ratio) && ratio > 0
               ? prof_change_figure(change, PROF_SIDE_BASE, PROF_FIGURE_SELF)
               : 0;
}

ProfDrift prof_drift_find(const GPtrArray *changes)
{
    double all = 0;
    for (guint i = 0; i < changes->len; i++)
        all += base_self(changes->pdata[i]);
    g_autoptr(GArray) logs = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < changes->len; i++) {
        const ProfChange *change = changes->pdata[i];
        if (base_self(change) <= MIN_SHARE * all)
            continue;
        double step =
            log(self_per_call(change, PROF_SIDE_NEW) / self_per_call(change, PROF_SIDE_BASE));
        g_array_append_val(logs, step);
    }
    if (logs->len < MIN_ZONES)
        return (ProfDrift){0};
    g_array_sort(logs, prof_compare_doubles);
    const double *sorted = (const double *)logs->data;
    double median = (sorted[(logs->len - 1) / 2] + sorted[logs->len / 2]) / 2;
    if (fabs(median) < log1p(MIN_CHANGE))
        return (ProfDrift){0};
    /* A machine does not slow all kinds of work alike, so a third of the median counts. */
    guint together = 0;
    for (guint i = 0; i < logs->len; i++)
        together += sorted[i] / median > 1.0 / 3;
    return (ProfDrift){logs->len, together >= MIN_AGREEING * logs->len ? together : 0,
                       expm1(median)};
}

gboolean prof_drift_falls_short(const ProfDrift *drift, const ProfChange *change, double limit)
{
    double rest = (1 + prof_change_in(change, change->figure)) / (1 + drift->change) - 1;
    return change->figure == PROF_FIGURE_CALLS ||
           (rest > limit && rest > change->noises[change->figure]);
}

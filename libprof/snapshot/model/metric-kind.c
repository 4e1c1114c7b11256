#include "snapshot/model/metric-kind.h"

#include <string.h>

ProfMetricKind prof_metric_kind_by_name(const char *name)
{
    static const struct {
        const char *name;
        ProfMetricKind kind;
    } kinds[] = {
        {PROF_METRIC_ITERATION_TIME, PROF_METRIC_KIND_APART},
        {PROF_METRIC_NOTED_TIME, PROF_METRIC_KIND_APART},
        {PROF_METRIC_DEVICE_ALLOCATED, PROF_METRIC_KIND_OWN},
        {PROF_METRIC_ALLOCATED, PROF_METRIC_KIND_OWN},
        {PROF_METRIC_LOCK_WAIT, PROF_METRIC_KIND_OWN},
        {PROF_METRIC_UPLOADED, PROF_METRIC_KIND_OWN},
        {PROF_METRIC_RUNNING_TIME, PROF_METRIC_KIND_STATE},
        {PROF_METRIC_RUNNABLE_TIME, PROF_METRIC_KIND_STATE},
        {PROF_METRIC_BLOCKED_TIME, PROF_METRIC_KIND_STATE},
    };
    for (size_t i = 0; name && i < sizeof kinds / sizeof *kinds; i++)
        if (strcmp(name, kinds[i].name) == 0)
            return kinds[i].kind;
    return PROF_METRIC_KIND_NESTED;
}

ProfMetricKind prof_metric_kind(const ProfMetric *metric)
{
    return prof_metric_kind_by_name(metric && !metric->is_namesake ? metric->name : NULL);
}

bool prof_metric_name_is_shared(const char *name)
{
    ProfMetricKind kind = prof_metric_kind_by_name(name);
    return kind == PROF_METRIC_KIND_OWN || kind == PROF_METRIC_KIND_STATE;
}

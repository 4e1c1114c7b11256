/* How a metric's amounts relate to those of the zones inside, and to the zone's calls. */
#pragma once

#include "snapshot/model/node-data.h"

typedef enum {
    PROF_METRIC_KIND_NESTED, /* as time: a zone's amount includes that of the zones inside it */
    PROF_METRIC_KIND_STATE,  /* likewise, but a sum with no amounts of single calls */
    PROF_METRIC_KIND_OWN,    /* counted in the innermost zone alone, so that those inside add */
    PROF_METRIC_KIND_APART,  /* not related to the zones inside */
} ProfMetricKind;

/* A NULL metric is time. */
ProfMetricKind prof_metric_kind(const ProfMetric *metric);

/* The kind of libprof's own metric of that name (nullable). */
ProfMetricKind prof_metric_kind_by_name(const char *name);

/* Whether both libprof and a program's instrument may give a metric this name. */
bool prof_metric_name_is_shared(const char *name);

static inline bool prof_metric_nests(ProfMetricKind kind)
{
    return kind == PROF_METRIC_KIND_NESTED || kind == PROF_METRIC_KIND_STATE;
}

/* Whether a zone has a self and a share. */
static inline bool prof_metric_adds_up(ProfMetricKind kind)
{
    return kind != PROF_METRIC_KIND_APART;
}

/* The columns of the viewer's tables: their titles, and a node's figures as numbers to sort by and
 * as text. */
#pragma once

#include "core/base/display-format.h"
#include "snapshot/output/wording.h"

#include <glib.h>

typedef enum {
    PROF_COLUMN_NAME,
    PROF_COLUMN_CALLS_CHANGE, /* these five are against the baseline */
    PROF_COLUMN_MEAN_CHANGE,
    PROF_COLUMN_TOTAL_CHANGE,
    PROF_COLUMN_P99_CHANGE,
    PROF_COLUMN_BASELINE_MEAN,
    PROF_COLUMN_CALLS,
    PROF_COLUMN_TOTAL,
    PROF_COLUMN_SELF,
    PROF_COLUMN_CPU,
    PROF_COLUMN_SHARE,
    PROF_COLUMN_SAMPLES,
    PROF_COLUMN_RUNNING,
    PROF_COLUMN_RUNNABLE,
    PROF_COLUMN_BLOCKED,
    PROF_COLUMN_THREADS,
    PROF_COLUMN_IMBALANCE,
    PROF_COLUMN_SLOWEST_RANK,
    PROF_COLUMN_PER_ITEM,
    PROF_COLUMN_MIN,
    PROF_COLUMN_MEAN,
    PROF_COLUMN_MAX,
    PROF_COLUMN_WAIT, /* the mean wait in the queue */
    PROF_COLUMN_THROUGHPUT,
    PROF_COLUMN_STDDEV,
    PROF_COLUMN_P50,
    PROF_COLUMN_P99,
    PROF_COLUMN_P999,
    PROF_COLUMN_FIRST,
    PROF_COLUMN_COUNT,
} ProfColumn;

const char *prof_column_title(ProfColumn column);

/* Never translated: for settings and actions. */
const char *prof_column_id(ProfColumn column);

static inline gboolean prof_column_is_change(ProfColumn column)
{
    return column >= PROF_COLUMN_CALLS_CHANGE && column <= PROF_COLUMN_P99_CHANGE;
}

static inline gboolean prof_column_is_ratio(ProfColumn column)
{
    return column == PROF_COLUMN_SHARE || column == PROF_COLUMN_IMBALANCE ||
           (column >= PROF_COLUMN_RUNNING && column <= PROF_COLUMN_BLOCKED) ||
           prof_column_is_change(column);
}

/* PROF_STAT_COUNT for the name. */
ProfStatistic prof_column_statistic(ProfColumn column);

/* NaN if the column does not apply to the node, and for the name. */
double prof_column_value(const ProfNode *node, ProfColumn column);

/* Empty if the column does not apply to the node. A figure that is not exact starts with "≈", and
 * one that is only a bound with "≥" or "≤". A change that is within the noise is in parentheses. */
ProfShortText prof_column_text(const ProfNode *node, ProfColumn column);

/* Like prof_column_text(), for any statistic, whether or not it has a column. */
ProfShortText prof_figure_text(const ProfNode *node, ProfStatistic statistic);

/* Like prof_column_text(), for the min, mean or max of one of a node's other metrics. */
ProfShortText prof_metric_figure_text(const ProfMetric *metric, ProfStatistic statistic);

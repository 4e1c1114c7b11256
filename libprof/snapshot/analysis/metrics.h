/* Shows a tree by another metric than time. */
#pragma once

#include "snapshot/model/self-time.h"

/* Starts as zeroes. It borrows its texts from the tree. */
typedef struct {
    const ProfMetric **first_of_each;
    size_t count;
} ProfMetricList;

/* Every metric but time, in the order in which they appear. False if memory ran out. */
bool prof_metrics_list(ProfMetricList *list, const ProfTree *tree);
void prof_metrics_clear(ProfMetricList *list);

/* A copy of a tree by path, in which `figures`, `time` and `self` are that metric's, and time is
 * among the metrics. What lacks the metric is left out. Paths keep their numbers. It borrows the
 * two texts. NULL if memory ran out. */
ProfTree *prof_metrics_project(const ProfTree *by_path, const char *metric, const char *unit);

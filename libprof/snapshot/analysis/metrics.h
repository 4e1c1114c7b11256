/* Lists a tree's metrics, and makes a copy of the tree that shows one of them in place of time. */
#pragma once

#include "snapshot/model/self-time.h"

/* Starts as zeroes. The metrics are (transfer none): they belong to the tree. */
typedef struct {
    const ProfMetric **first_of_each;
    size_t count;
} ProfMetricList;

/* Every metric but time, in the order in which they appear. False if memory ran out. */
bool prof_metrics_list(ProfMetricList *list, const ProfTree *tree);
void prof_metrics_clear(ProfMetricList *list);

/* Returns (transfer full) a copy of a tree by path, in which `figures`, `time` and `self` are of
 * `metric`, and time is among the metrics. Paths that lack the metric are left out; the others keep
 * their numbers. `metric` and `unit` must outlast the copy. NULL if memory ran out. */
ProfTree *prof_metrics_project(const ProfTree *by_path, const char *metric, const char *unit);

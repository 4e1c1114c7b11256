/* How a sampled zone's time divides into running, waiting for a processor, and being blocked. Each
 * state is a metric that has only a total, which includes inner zones and open calls. */
#pragma once

#include "snapshot/model/tree.h"

const char *prof_state_metric(ProfThreadState state);

/* Whether a series has nothing but a count and a total, and so no mean either. A NULL metric is
 * that of the node's own figures. */
bool prof_series_is_sum(const ProfNode *node, const ProfMetric *metric);

typedef struct {
    double ns[PROF_THREAD_STATES], sum;
    bool is_estimate;
} ProfStateTimes;

ProfStateTimes prof_node_state_times(const ProfNode *node);

/* The same without the zones inside it. Not for a tree in which recursion is folded. */
ProfStateTimes prof_node_own_state_times(const ProfNode *node);

/* From 0 to 1. NaN if there are no such times, or they are estimates that rest on too little. */
double prof_state_share(const ProfStateTimes *times, ProfThreadState state);

/* Takes the times of a recursive call out of a row that has the call around it too. False if memory
 * ran out. */
bool prof_node_discount_states(ProfNode *row, const ProfNode *inner);

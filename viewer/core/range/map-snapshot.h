/* Makes a snapshot with the runs and paths of another, but with other figures. */
#pragma once

#include "snapshot/model/snapshot.h"

/* Gives `calls`, which starts as zeroes, the figures, values and metrics that stand for `node`'s.
 * The figures and the metrics, from g_new(), are then freed for it. */
typedef void (*ProfMapFunc)(const ProfNode *node, ProfNode *calls, void *user_data);

/* What is left with no calls is left out. With no `map`, there are only the runs. */
ProfSnapshot *prof_map_snapshot(const ProfSnapshot *whole, ProfMapFunc map, void *user_data);

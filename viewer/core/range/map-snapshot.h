/* Makes a snapshot with the runs and paths of another, but with other figures. */
#pragma once

#include "snapshot/model/snapshot.h"

/* Gives `calls` the figures, values and metrics that stand for `node`'s. It comes with the node's
 * origins, and is otherwise zeroes. Its figures, and metrics from g_new(), are (transfer full). */
typedef void (*ProfMapFunc)(const ProfNode *node, ProfNodeFields *calls, void *user_data);

/* What is left with no calls is left out. With no `map`, there are only the runs. */
ProfSnapshot *prof_map_snapshot(const ProfSnapshot *whole, ProfMapFunc map, void *user_data);

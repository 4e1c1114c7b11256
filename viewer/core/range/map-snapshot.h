/* Makes a snapshot with the runs and paths of another, but with other figures. */
#pragma once

#include "snapshot/model/snapshot.h"

/* Fills `calls` with the figures, values and metrics that replace those of `node`. `calls` arrives
 * with the node's origins, and is otherwise zeroes. The figures, and the metrics, which must be
 * from g_new(), are (transfer full). */
typedef void (*ProfMapFunc)(const ProfNode *node, ProfNodeFields *calls, void *user_data);

/* Returns (transfer full) a snapshot without the paths that `map` leaves with no calls. If `map` is
 * NULL, it has only the runs. */
ProfSnapshot *prof_map_snapshot(const ProfSnapshot *whole, ProfMapFunc map, void *user_data);

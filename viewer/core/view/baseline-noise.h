/* Weighs a node's changes from its baseline against the spread of their calls, as `prof-cli diff`
 * does for two single runs. */
#pragma once

#include "snapshot/analysis/statistic.h"

#include <glib.h>

/* Whether chance could explain one of the node's changes, such as PROF_STAT_MEAN_CHANGE. False if
 * there is no such change, or too few calls to tell. */
gboolean prof_baseline_is_within_noise(const ProfNode *node, ProfStatistic change);

/* The change that best says whether the node got slower. That is the mean's, unless
 * `compares_totals` and the number of calls has taken the total another way. */
ProfStatistic prof_baseline_main_change(const ProfNode *node, gboolean compares_totals);

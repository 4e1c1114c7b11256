/* What the rules about slow calls need to know of a series. */
#pragma once

#include "core/findings/rule.h"

/* With fewer calls on a track, a slow first one says nothing. */
#define PROF_LEAST_WARM_CALLS 5

/* Whether a zone or span is named like a wait, whose time is not of its own making. */
gboolean prof_series_is_wait(const ProfNode *node);

/* Whether a path's calls can be expected to take about the same time. */
gboolean prof_series_has_like_calls(const ProfNode *node);

/* Returns (transfer full) (element-type uint64_t) the first call of a path on each of the tracks
 * that were merged into it, where that is known. */
GArray *prof_series_list_firsts(const ProfRule *rule, const ProfNode *node);

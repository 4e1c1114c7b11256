/* Concludes a diff: matches its series, summarises their runs, and gives the verdicts. */
#pragma once

#include "core/diff/diff.h"

/* Call this once, after the last run is added. Returns (transfer container)
 * (element-type ProfChange) the changes, by verdict and then largest first. Fails if nothing can be
 * compared. */
GPtrArray *prof_diff_judge(ProfDiff *diff, GError **error);

/* Whether the slowest third of each side's runs is left out, figure by figure. */
gboolean prof_diff_trims(const ProfDiff *diff);

/* Whether the gate fails. Without a limit it never does. */
gboolean prof_diff_fails(const ProfDiff *diff);

/* Compares two sets of runs, series by series, for `prof-cli diff`. Series are matched by kind and
 * path, and summed over all tracks. */
#pragma once

#include "core/diff/change.h"
#include "snapshot/analysis/statistic.h"
#include "snapshot/model/snapshot.h"

typedef struct {
    ProfStatistic statistic; /* the mean, total, calls or p99 */
    double limit;            /* 0.1 is 10 %; NaN for none */
    double min_time;         /* a series' total in a run must reach this many ns, on either side */
    GStrv patterns;          /* (nullable) globs for paths or names; NULL for all */
} ProfDiffRule;

typedef struct {
    ProfDiffRule rule;
    GHashTable *changes; /* ProfChange, by kind and path */
    GHashTable *matched; /* the rule's patterns that have matched a series */
    GHashTable *ids;     /* maps a process's run id to a bit for each side that has it */
    guint runs[PROF_SIDES], processes[PROF_SIDES], shared_processes;
    uint64_t losses[PROF_SIDES];
    guint unfinished[PROF_SIDES]; /* processes that died, or were still running */
} ProfDiff;

ProfDiff *prof_diff_new(ProfDiffRule rule);
void prof_diff_free(ProfDiff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfDiff, prof_diff_free)

/* All the snapshot's processes together count as one run. */
void prof_diff_add_run(ProfDiff *diff, ProfSide side, const ProfSnapshot *snapshot);

/* Call this once, after the last run is added. Returns (transfer container)
 * (element-type ProfChange) the changes, by verdict and then largest first. Fails if nothing can be
 * compared. */
GPtrArray *prof_diff_judge(ProfDiff *diff, GError **error);

/* The relative change from base to new: 0.5 is +50 %. NaN if either side lacks the figure. */
double prof_change_in(const ProfChange *change, ProfDiffFigure figure);

/* Whether the slowest third of each side's runs is left out, figure by figure. */
static inline gboolean prof_diff_trims(const ProfDiff *diff)
{
    return diff->rule.statistic != PROF_STAT_CALLS && MIN(diff->runs[0], diff->runs[1]) > 3;
}

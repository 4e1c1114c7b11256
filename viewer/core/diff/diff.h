/* Compares two sets of runs, series by series, for `prof-cli diff`. Series are matched by kind and
 * path, and summed over all tracks. */
#pragma once

#include "core/diff/deaths.h"
#include "core/diff/drift.h"

typedef struct {
    guint figures;      /* a bit for each ProfDiffFigure to judge by; 0 for the default rule */
    double limit;       /* 0.1 is 10 %; NaN for none */
    double min_time;    /* a series' time in a run must reach this many ns, on either side */
    GStrv patterns;     /* (nullable) globs for paths or names; NULL for all */
    const char *metric; /* (nullable) NULL for time */
} ProfDiffRule;

typedef struct {
    ProfDiffRule rule;
    GHashTable *changes;           /* ProfChange, by kind and path */
    GHashTable *matched;           /* the rule's patterns that have matched a series */
    GHashTable *ids;               /* maps a process's run id to a bit for each side that has it */
    GHashTable *paths[PROF_SIDES]; /* of all the side's nodes, whatever their metrics */
    GHashTable *metrics[PROF_SIDES]; /* maps the name of each recorded metric to its unit */
    /* The program of a run that another tool sampled. Its name has the unit that was assumed. */
    char assumed_unit[sizeof((ProfRun *)NULL)->program];
    gboolean mixes_units;
    guint runs[PROF_SIDES], processes[PROF_SIDES], shared_processes;
    uint64_t losses[PROF_SIDES];
    ProfDeaths deaths[PROF_SIDES];

    /* From prof_diff_judge(). */
    const char *unit; /* the metric's */
    guint verdicts[PROF_VERDICT_COUNT];
    gboolean has_new_deaths;
    ProfDrift drift;
    guint beyond_drift; /* how many regressions the drift does not account for */
} ProfDiff;

/* Whether it compares sampled functions or lines, which have a total and no calls. */
gboolean prof_diff_rule_is_of_samples(const ProfDiffRule *rule);

ProfDiff *prof_diff_new(ProfDiffRule rule);
void prof_diff_free(ProfDiff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfDiff, prof_diff_free)

/* All the snapshot's processes together count as one run. */
void prof_diff_add_run(ProfDiff *diff, ProfSide side, const ProfSnapshot *snapshot);

static inline const char *prof_diff_metric(const ProfDiff *diff)
{
    return diff->rule.metric ? diff->rule.metric : PROF_METRIC_TIME;
}

/* A bit for each figure that is judged. */
static inline guint prof_diff_figures(const ProfDiff *diff)
{
    return diff->rule.figures ? diff->rule.figures : PROF_FIGURE_BIT(MEAN);
}

static inline gboolean prof_diff_is_of_counters(const ProfDiff *diff)
{
    return g_str_equal(prof_diff_metric(diff), PROF_METRIC_VALUE);
}

static inline const char *prof_side_name(ProfSide side)
{
    return side == PROF_SIDE_BASE ? "BASE" : "NEW";
}

/* One series in a diff: its figures on each side, and the verdict on them. */
#pragma once

#include "core/diff/noise.h"
#include "snapshot/text/name-forms.h"

typedef enum {
    PROF_SIDE_BASE,
    PROF_SIDE_NEW,
    PROF_SIDES
} ProfSide;

/* In the order in which they are listed. */
typedef enum {
    PROF_VERDICT_REGRESSED, /* rose past the limit and the noise */
    PROF_VERDICT_ROSE,
    PROF_VERDICT_INCONCLUSIVE,
    PROF_VERDICT_FELL,
    PROF_VERDICT_NEW,
    PROF_VERDICT_GONE,
    PROF_VERDICT_SAME,
    PROF_VERDICT_COUNT,
} ProfVerdict;

typedef enum {
    PROF_FIGURE_CHOSEN, /* the rule's statistic */
    PROF_FIGURE_TOTAL,
    PROF_FIGURE_MEAN,
    PROF_FIGURE_P50,
    PROF_FIGURE_P99,
    PROF_FIGURES,
} ProfDiffFigure;

typedef struct {
    GArray *runs[PROF_FIGURES];       /* (nullable) a double for each run that had the series */
    double error_within, calls;       /* of the last run added; see ProfRunStats */
    ProfRunStats stats[PROF_FIGURES]; /* from prof_diff_judge() */
    GQuark location;                  /* 0 if unknown */
} ProfDiffSide;

typedef struct {
    char *path;
    char *short_paths[PROF_FORMS]; /* (nullable) each, if it is the same as `path` */
    char *old_path;                /* (nullable) on the base side, if that differs */
    ProfKind kind;
    ProfDiffSide sides[PROF_SIDES];

    /* From prof_diff_judge(). */
    ProfVerdict verdict;
    double noise;
    double time_change; /* the time gained or lost in one run, in ns */
} ProfChange;

static inline gboolean prof_change_is_on_both_sides(const ProfChange *change)
{
    return change->sides[PROF_SIDE_BASE].runs[0] && change->sides[PROF_SIDE_NEW].runs[0];
}

static inline const char *prof_change_path_as(const ProfChange *change, ProfNameForm form)
{
    return change->short_paths[form] ? change->short_paths[form] : change->path;
}

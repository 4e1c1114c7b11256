/* One series in a diff: its figures on each side, and the verdict on them. */
#pragma once

#include "core/diff/noise.h"
#include "core/diff/run-figures.h"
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
    PROF_VERDICT_OPEN, /* much more of its time is in calls that have not ended */
    PROF_VERDICT_MORE_CALLS,
    PROF_VERDICT_INCONCLUSIVE,
    PROF_VERDICT_FELL,
    PROF_VERDICT_FEWER_CALLS,
    PROF_VERDICT_MOVED, /* and is otherwise the same */
    PROF_VERDICT_NEW,
    PROF_VERDICT_GONE,
    PROF_VERDICT_SAME,
    PROF_VERDICT_COUNT,
} ProfVerdict;

typedef struct {
    GArray *runs; /* (nullable) a double for each figure of each run that had the series */
    double errors_within[PROF_FIGURES], calls; /* of the last run added; see ProfRunStats */
    ProfRunStats stats[PROF_FIGURES];          /* from prof_diff_judge() */
    GQuark location;                           /* 0 if unknown */
    gboolean is_wanted;                        /* by the rule's patterns */
} ProfDiffSide;

typedef struct {
    char *path;
    char *short_paths[PROF_FORMS]; /* (nullable) each, if it is the same as `path` */
    char *old_path;                /* (nullable) on the base side, if that differs */
    gboolean has_moved;            /* `old_path` has other parents, not only another spelling */
    ProfKind kind;
    ProfDiffSide sides[PROF_SIDES];

    /* From prof_diff_judge(). */
    guint comparable;                   /* a bit for each figure that can be judged */
    double noises[PROF_FIGURES];        /* see prof_noise_between(); NaN if not comparable */
    ProfVerdict verdicts[PROF_FIGURES]; /* on each figure by itself */
    ProfVerdict verdict;                /* on the series */
    ProfDiffFigure figure;              /* the one that `verdict` rests on */
} ProfChange;

static inline gboolean prof_change_has_side(const ProfChange *change, ProfSide side)
{
    return change->sides[side].runs != NULL;
}

static inline gboolean prof_change_is_on_both_sides(const ProfChange *change)
{
    return prof_change_has_side(change, PROF_SIDE_BASE) &&
           prof_change_has_side(change, PROF_SIDE_NEW);
}

static inline const char *prof_change_path_as(const ProfChange *change, ProfNameForm form)
{
    return change->short_paths[form] ? change->short_paths[form] : change->path;
}

/* The figure's mean over that side's runs; 0 if the side lacks it. */
static inline double prof_change_figure(const ProfChange *change, ProfSide side,
                                        ProfDiffFigure figure)
{
    return change->sides[side].stats[figure].mean;
}

void prof_change_free(ProfChange *change);

/* Hands the base side of `from` to `to`, which has only a new side. */
void prof_change_move_base(ProfChange *from, ProfChange *to);

/* Removes from a table of changes those that have neither side. */
void prof_changes_remove_empty(GHashTable *changes);

/* The relative change from base to new: 0.5 is +50 %. NaN if either side lacks the figure. */
double prof_change_in(const ProfChange *change, ProfDiffFigure figure);

/* The largest change that chance could explain, in the direction in which the figure went. */
double prof_change_noise(const ProfChange *change, ProfDiffFigure figure);

/* What one run gained or lost in the series, open calls included. */
double prof_change_in_a_run(const ProfChange *change);

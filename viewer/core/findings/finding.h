/* One finding, and what findings are made from. */
#pragma once

#include "snapshot/analysis/builds.h"
#include "snapshot/analysis/culprits.h"

#include <glib.h>

/* Where the viewer shows the evidence. */
typedef enum {
    PROF_EVIDENCE_IN_TREE,
    PROF_EVIDENCE_IN_HISTOGRAM,
    PROF_EVIDENCE_IN_DEVICE_FACTS,
    PROF_EVIDENCE_IN_BUILDS,
    PROF_EVIDENCE_ON_TIMELINE,
    PROF_EVIDENCE_AT_SLOWEST_CALL,
} ProfEvidence;

/* Its texts are printable, in the user's language, and never markup. */
typedef struct {
    const char *id, *title;
    char *evidence, *advice;
    double at_stake; /* ns of one thread's or process's wall time; NaN if it is no matter of time */
    ProfEvidence shown;

    /* The row that it is about: its track, and its path as in a CSV file. Either may be empty. */
    char *track, *path;
    GStrv names; /* the same names apart, the track's first */
    ProfKind kind;
} ProfFinding;

ProfFinding *prof_finding_ref(ProfFinding *finding);
void prof_finding_unref(gpointer finding);

/* What a caller has worked out already. All but the snapshot are (nullable). The trees must be of
 * time, with threads merged and recursion unfolded. */
typedef struct {
    const ProfSnapshot *snapshot;
    const ProfTree *by_path, *by_name, *tallies;
    const ProfBuilds *builds;
    const ProfCulprits *lock_waits, *allocations;
} ProfAnalyses;

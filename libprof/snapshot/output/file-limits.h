/* The limits on the files that are read back, and checking against them what has been saved. */
#pragma once

#include "snapshot/model/snapshot.h"

#define PROF_MAX_CSV_MIB 256
#define PROF_MAX_PATHS 1000000 /* in a CSV file */
#define PROF_MAX_MERGED_PATHS (2 * PROF_MAX_PATHS)
#define PROF_MAX_RUNS 100000
#define PROF_MAX_METRICS 2048
#define PROF_MAX_LOSSES 1024 /* for each run */

typedef enum {
    PROF_EXCESS_NONE,
    PROF_EXCESS_MIB,
    PROF_EXCESS_PATHS,
    PROF_EXCESS_RUNS,
    PROF_EXCESS_METRICS,
    PROF_EXCESS_LOSSES,
    PROF_EXCESS_DEPTH,
    PROF_EXCESS_NAME,
    PROF_EXCESS_FIGURES_MIB, /* only in a .prof file */
    PROF_EXCESS_TIMELINE,    /* the same; the file opens, but perhaps not with every event */
} ProfExcessKind;

/* The limit that a file is past, if any. */
typedef struct {
    ProfExcessKind kind;
    int limit;
} ProfExcess;

/* The limits on runs, losses, metrics, depths and names, which all formats share. */
ProfExcess prof_snapshot_find_excess(const ProfSnapshot *snapshot);

/* Every limit on a CSV file of that snapshot, which took `bytes`. */
ProfExcess prof_csv_find_excess(const ProfSnapshot *snapshot, uint64_t bytes);

/* What the limit counts, to follow "more than 256", in English. Returns (transfer none). */
const char *prof_excess_unit(ProfExcessKind kind);

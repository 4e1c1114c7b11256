/* Lists the builds of OpenCL programs in a snapshot: those that failed, then those that were
 * repeated, then the rest; each group by its time. */
#pragma once

#include "snapshot/model/snapshot.h"

typedef struct {
    const ProfNode *tally;
    char *fields;        /* the first line of its description: see variant-fields.h */
    const char *log;     /* the start of a failed build's, or "" */
    const char *devices; /* or "" */
    char *kernels;       /* "blur, sharpen", or "" */
    char *settings;      /* those that differ among the builds of these kernels, or "" */
    bool has_failed;

    /* Beyond the first in each process. Their time is estimated from the mean if there are several
     * processes, or if the first is not known. */
    uint64_t repeats;
    double repeated_time;
} ProfBuildRow;

typedef struct {
    ProfBuildRow *rows;
    size_t row_count;
    uint64_t count, failures, repeats; /* a failure is no repeat */
    double time, repeated_time;
    bool has_several_devices;
    ProfTree *tallies;
} ProfBuilds;

/* The snapshot must outlast the list. Returns false if memory ran out; clear it either way. */
bool prof_builds_collect(ProfBuilds *builds, const ProfSnapshot *snapshot);
void prof_builds_clear(ProfBuilds *builds);

/* Gives each track of one run a label of its own: "worker", "worker #2" and so on. */
#pragma once

#include "snapshot/model/tree.h"

/* Up to this many threads of one name keep their own labels after they end. */
#define PROF_MAX_THREADS_APART 256

typedef struct {
    char *text;

    /* For the caller to fill in. */
    ProfNode *root; /* (nullable) */
    char *group;    /* (nullable) from malloc() */
    uint32_t threads;
    ProfRef first_root;
} ProfTrackLabel;

typedef struct {
    void *entries;
} ProfTrackLabels;

/* Returns (transfer none) the label for the next track; NULL if memory ran out. Past the limit, the
 * tracks of one name that `may_share` get the label of the first of them. The others keep their
 * numbers. */
ProfTrackLabel *prof_track_labels_assign(ProfTrackLabels *labels, const char *name, bool may_share);

void prof_track_labels_clear(ProfTrackLabels *labels);

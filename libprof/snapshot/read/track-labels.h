/* Gives each track of one run a label of its own: "worker", "worker #2" and so on. */
#pragma once

#include "snapshot/model/tree.h"

typedef struct {
    char *text;
    char *track_name;
    ProfNode *root; /* (nullable) for the caller to fill in */
} ProfTrackLabel;

typedef struct {
    void *entries;
} ProfTrackLabels;

/* Returns (transfer none) the label for the next track; NULL if memory ran out. Ended threads of
 * one name share the label of the first of them. Running threads keep their labels when another
 * ends, so a label's counts never fall. */
ProfTrackLabel *prof_track_labels_assign(ProfTrackLabels *labels, const char *name, bool ended);

void prof_track_labels_clear(ProfTrackLabels *labels);

/* Gives each track of one run a label of its own: "worker", "worker #2" and so on. */
#pragma once

#include "snapshot/model/tree.h"

typedef struct {
    char *text;
    char *track_name;
    ProfNode *root; /* the caller's, once it has made one */
} ProfTrackLabel;

typedef struct {
    void *entries;
} ProfTrackLabels;

/* Ended threads of one name all get the first one's label, and the others keep theirs when that
 * happens, so a label's counts never fall. NULL if memory ran out. */
ProfTrackLabel *prof_track_labels_assign(ProfTrackLabels *labels, const char *name, bool ended);

void prof_track_labels_clear(ProfTrackLabels *labels);

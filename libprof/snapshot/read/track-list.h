/* Lists a segment's tracks with their labels, and makes their roots in a snapshot as those are
 * needed. */
#pragma once

#include "snapshot/read/segment-view.h"
#include "snapshot/read/track-labels.h"

typedef struct {
    const ProfSegTrack *stored;
    ProfRef root;
    ProfKind kind;
    ProfTrackLabel *label;
} ProfListedTrack;

/* The caller sets the first four, and leaves the rest as zeroes. */
typedef struct {
    ProfSegmentView *view;
    ProfTree *tree;
    const ProfRun *run;
    uint32_t run_number;

    ProfListedTrack *tracks; /* ascending */
    size_t count, capacity;
    const ProfSegTrack *last_seen;
    ProfTrackLabels labels;
    bool unreadable;
} ProfTrackList;

/* Adds the tracks that are new since the last call, which moves `tracks`. False if memory ran out.
 */
bool prof_track_list_update(ProfTrackList *list);
void prof_track_list_clear(ProfTrackList *list);

/* NULL if no listed track has that root. */
const ProfListedTrack *prof_track_list_find(const ProfTrackList *list, ProfRef root);

/* For a thread that has no track, with the flags that one would have. NULL if memory ran out. */
ProfTrackLabel *prof_track_list_label_thread(ProfTrackList *list, const char *name, uint32_t flags);

/* NULL if memory ran out. */
ProfNode *prof_track_list_obtain_root(ProfTrackList *list, ProfTrackLabel *label, ProfKind kind);

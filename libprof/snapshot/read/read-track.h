/* Turns the nodes of a segment's tracks into those of a snapshot. */
#pragma once

#include "snapshot/model/parsed-path.h"
#include "snapshot/read/segment-view.h"

typedef struct {
    ProfTree *tree;
    ProfRun *run;
    uint32_t run_number;
    ProfSegmentView *view;
    const ProfParsedPath *only; /* (nullable) the one path that is needed */
    /* (nullable) an earlier read with the same path table, and no reset since */
    const ProfTree *earlier;
} ProfTracksRequest;

/* False if memory ran out. `unreadable` says whether something had to be left out. */
bool prof_tracks_read(ProfTracksRequest request, bool *unreadable);

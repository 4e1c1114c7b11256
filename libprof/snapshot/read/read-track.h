/* Turns the nodes of a segment's tracks into those of a snapshot. */
#pragma once

#include "snapshot/model/parsed-path.h"
#include "snapshot/model/run.h"

typedef struct {
    ProfTree *tree;
    ProfRun *run;
    uint32_t run_number;
    ProfSegmentView *view;
    const ProfParsedPath *only; /* or NULL */
} ProfTracksWanted;

/* False if memory ran out. `unreadable` says whether something had to be left out. */
bool prof_tracks_read(ProfTracksWanted wanted, bool *unreadable);

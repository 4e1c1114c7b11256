/* Turns the nodes of a segment's tracks into those of a snapshot. */
#pragma once

#include "snapshot/path.h"
#include "snapshot/read-series.h"
#include "snapshot/track-labels.h"

typedef struct {
    struct ProfNodeEntry *all;
    size_t count, room;
} ProfNodeEntries;

typedef struct {
    ProfTree *tree;
    ProfRun *run;
    uint32_t run_number;
    ProfSegmentView *view;
    const ProfPath *only; /* or NULL */

    bool unreadable; /* something had to be left out */

    /* The rest starts as zeroes. */
    ProfSeriesReader series;
    ProfTrackLabels labels;
    ProfNodeEntries nodes;  /* of the track being read, ascending; the first is its root */
    ProfNodeEntries roots;  /* of every track so far, ascending */
    ProfNodeEntries guests; /* spans that began on another track */
    size_t nodes_read;
    char text[PROF_TEXT_SIZE], description[PROF_TEXT_SIZE], note[PROF_TEXT_SIZE];
} ProfTrackReader;

/* False if memory ran out. */
bool prof_tracks_read(ProfTrackReader *reader);

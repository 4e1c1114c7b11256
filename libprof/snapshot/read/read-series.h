/* Copies one series out of a segment whose writer may be busy, stopped or dead. */
#pragma once

#include "snapshot/model/figures.h"
#include "snapshot/model/run.h"
#include "snapshot/model/values.h"

typedef struct {
    ProfSegmentView *view;
    const ProfRun *run;
    unsigned naps_left;  /* for the whole snapshot */
    uint64_t bytes_read; /* of histogram rows; hostile nodes could all share the same ones */
    ProfBucket *buckets; /* reused for each series */
} ProfSeriesReader;

/* False if memory ran out. */
bool prof_series_reader_init(ProfSeriesReader *reader, ProfSegmentView *view, const ProfRun *run);
void prof_series_reader_clear(ProfSeriesReader *reader);

/* The figures' buckets are borrowed until the next read. `kind` is a timed kind. */
ProfFigures prof_series_read(ProfSeriesReader *reader, const ProfSegTrack *track,
                             const ProfSegNode *node, ProfKind kind, ProfRef metric);

/* All that counts of a zone whose track has yet to catch up with a reset. */
ProfFigures prof_series_read_open_call(const ProfSeriesReader *reader, const ProfSegNode *node);

/* The sums per iteration of a node of time, with any that its track has yet to close. */
ProfFigures prof_series_read_iterations(ProfSeriesReader *reader, const ProfSegTrack *track,
                                        const ProfSegNode *node, ProfKind kind);

/* For a counter. False if it is not exact. */
bool prof_series_read_values(ProfSeriesReader *reader, const ProfSegNode *node, ProfValues *values);

/* Copies one series out of a segment whose writer may be busy, stopped or dead. */
#pragma once

#include "snapshot/model/figures.h"
#include "snapshot/model/values.h"
#include "snapshot/read/segment-view.h"

typedef struct {
    ProfSegmentView *view;
    const ProfRun *run;
    unsigned naps_left;      /* for the whole snapshot */
    uint64_t bytes_read;     /* of histogram rows; hostile nodes could all share the same ones */
    ProfBucketGroup *groups; /* reused for each series */
    size_t group_count;
    ProfBucketPool *pool; /* (nullable) for the histograms that it returns */
} ProfSeriesReader;

/* False if memory ran out. */
bool prof_series_reader_init(ProfSeriesReader *reader, ProfSegmentView *view, const ProfRun *run);
void prof_series_reader_clear(ProfSeriesReader *reader);

/* One series in the segment. */
typedef struct {
    const ProfSegTrack *track;
    const ProfSegNode *node;
    ProfKind kind;  /* a timed one */
    ProfRef metric; /* 0 is time */
} ProfStoredSeries;

/* All of its figures but the buckets. */
ProfFigures prof_series_read_totals(ProfSeriesReader *reader, const ProfStoredSeries *series);

/* Adds the buckets to those totals. `earlier` (nullable) is what the series held at an earlier
 * read, with no reset since: if it has not changed, its buckets are taken from there. False if
 * memory ran out. */
bool prof_series_read_buckets(ProfSeriesReader *reader, const ProfStoredSeries *series,
                              const ProfFigures *earlier, ProfFigures *figures);

/* All that counts of a zone whose track has yet to catch up with a reset. */
ProfFigures prof_series_read_open_call(const ProfSeriesReader *reader, const ProfSegNode *node);

/* The sums per iteration of a series of time, with any that its track has yet to close. `earlier`
 * and the result are as above. The caller clears `sums`. */
bool prof_series_read_iterations(ProfSeriesReader *reader, const ProfStoredSeries *series,
                                 const ProfFigures *earlier, ProfFigures *sums);

/* For a counter. False if it is not exact. */
bool prof_series_read_values(ProfSeriesReader *reader, const ProfSegNode *node, ProfValues *values);

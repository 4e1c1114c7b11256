/* Copies one series (one node's calls, by one metric) out of a segment whose writer may be busy,
 * stopped or dead. */
#pragma once

#include "snapshot/model/figures.h"
#include "snapshot/model/values.h"
#include "snapshot/read/read-fibers.h"
#include "snapshot/read/segment-view.h"

typedef struct {
    ProfSegmentView *view;
    const ProfRun *run;
    unsigned sleeps_left;    /* how many more times it may wait for the writer, over all series */
    uint64_t bytes_read;     /* of histogram rows; limited, since hostile nodes could share rows */
    ProfBucketGroup *groups; /* reused for each series */
    size_t group_count;
    ProfSuspendedCalls suspended;
    ProfBucketPool *pool; /* (nullable) for the histograms that it returns */
} ProfSeriesReader;

/* False if memory ran out. */
bool prof_series_reader_init(ProfSeriesReader *reader, ProfSegmentView *view, const ProfRun *run);
void prof_series_reader_clear(ProfSeriesReader *reader);

/* One series in the segment. */
typedef struct {
    const ProfSegTrack *track;
    const ProfSegNode *node;
    ProfKind kind;  /* one with a histogram */
    ProfRef metric; /* 0 is time */
} ProfStoredSeries;

/* Returns all of the series' figures but the buckets. */
ProfFigures prof_series_read_totals(ProfSeriesReader *reader, const ProfStoredSeries *series);

/* Adds the buckets to `figures`, which came from prof_series_read_totals(). `earlier` (nullable) is
 * what the series held at an earlier read, with no reset since: if the series has not changed, its
 * buckets are copied from there. False if memory ran out. */
bool prof_series_read_buckets(ProfSeriesReader *reader, const ProfStoredSeries *series,
                              const ProfFigures *earlier, ProfFigures *figures);

/* Reads only a zone's open calls, which are all that counts while its track has yet to catch up
 * with a reset. */
ProfFigures prof_series_read_open_call(const ProfSeriesReader *reader, const ProfSegNode *node);

/* How much of a zone's total went on zones that are filed elsewhere. */
uint64_t prof_series_read_lent(const ProfSeriesReader *reader, const ProfSegNode *node);

/* Reads the sums per iteration of a series of time, with any that its track has yet to close.
 * `earlier` and the result are as for prof_series_read_buckets(). `sums` is (out)
 * (transfer full). */
bool prof_series_read_iterations(ProfSeriesReader *reader, const ProfStoredSeries *series,
                                 const ProfFigures *earlier, ProfFigures *sums);

/* Reads a counter's values. False if they are not exact. */
bool prof_series_read_values(ProfSeriesReader *reader, const ProfSegNode *node, ProfValues *values);

/* Reads a device's usage. False if it is not exact. */
bool prof_series_read_usage(ProfSeriesReader *reader, const ProfSegNode *node, ProfSegUsage *usage,
                            uint64_t *peak_at);

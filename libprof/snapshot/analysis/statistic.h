/* The figures that reports and views show for a node of a merged tree, as numbers and as text. */
#pragma once

#include "snapshot/model/self-time.h"
#include "snapshot/text/units.h"

typedef enum {
    PROF_STAT_CALLS,
    PROF_STAT_TOTAL,
    PROF_STAT_SELF,
    PROF_STAT_SHARE, /* of the track, from 0 to 1 */
    PROF_STAT_SHARE_OF_PARENT,
    PROF_STAT_SAMPLES, /* in a function and in what it calls */
    PROF_STAT_RUNNING, /* these three are shares of a zone's time, in ProfThreadState's order */
    PROF_STAT_RUNNABLE,
    PROF_STAT_BLOCKED,
    PROF_STAT_MIN,
    PROF_STAT_MEAN,
    PROF_STAT_TRIMMED_MEAN,
    PROF_STAT_MAX,
    PROF_STAT_STDDEV,
    PROF_STAT_P50,
    PROF_STAT_P90,
    PROF_STAT_P99,
    PROF_STAT_P999,
    PROF_STAT_FIRST,      /* of the finished calls, the one that began earliest */
    PROF_STAT_LAST,       /* a counter's latest value */
    PROF_STAT_CPU,        /* the total of cpu_time, beside that of time */
    PROF_STAT_ITEMS,      /* the node's own count from prof_items() */
    PROF_STAT_PER_ITEM,   /* time per item: its own items, or else its nearest ancestor's */
    PROF_STAT_WAIT,       /* a command's mean wait in its queue */
    PROF_STAT_THROUGHPUT, /* a transfer's bytes per nanosecond, which is GB/s */
    PROF_STAT_THREADS,    /* how many threads of one process the row covers */
    PROF_STAT_IMBALANCE, /* how far the slowest rank's, or else thread's, total is above the mean */
    PROF_STAT_SLOWEST_RANK,
    PROF_STAT_OVERHEAD,  /* how much of the total is libprof's own work, at least */
    PROF_STAT_OWN_COUNT, /* the rest compare the node with its baseline */
    PROF_STAT_BASELINE_MEAN = PROF_STAT_OWN_COUNT,
    PROF_STAT_MEAN_CHANGE, /* from the baseline's: 0.5 is half as much again */
    PROF_STAT_P99_CHANGE,
    PROF_STAT_CALLS_CHANGE,
    PROF_STAT_TOTAL_CHANGE,
    PROF_STAT_COUNT,
} ProfStatistic;

static inline bool prof_statistic_is_state(ProfStatistic statistic)
{
    return statistic >= PROF_STAT_RUNNING && statistic <= PROF_STAT_BLOCKED;
}

/* A statistic of one series, from PROF_STAT_MIN to PROF_STAT_FIRST. `values` (nullable) is only for
 * a counter. NaN if the statistic does not apply, or is unknown. */
long double prof_series_statistic(const ProfFigures *figures, const ProfValues *values,
                                  ProfStatistic statistic);

/* NaN if the statistic does not apply to the node, or is unknown. */
double prof_statistic(const ProfNode *node, ProfStatistic statistic);

/* What the node's share is a share of: its track's time. For a function that is not filed under a
 * zone, and on a thread with no zones, that includes what was sampled outside zones. */
ProfU128 prof_node_share_base(const ProfNode *node);

/* Whether the figure is worked out from samples. */
bool prof_statistic_is_estimate(const ProfNode *node, ProfStatistic statistic);

/* Empty if the statistic does not apply to the node, and "?" if it is unknown. An estimate starts
 * with "≈". */
ProfShortText prof_statistic_text(const ProfNode *node, ProfStatistic statistic);

/* How far the slowest thread's total is above the threads' mean; NaN unless there are several. */
double prof_node_thread_imbalance(const ProfNode *node);

/* Returns (transfer none) (nullable) the figures of the bytes that an OpenCL transfer has moved. */
const ProfFigures *prof_node_bytes(const ProfNode *node);

/* Whether the node is named after an OpenCL function, as the OpenCL layer's zones and transfers
 * are. */
bool prof_node_is_opencl_call(const ProfNode *node);

/* A bit for each ProfStatistic. */
typedef uint64_t ProfStatistics;
#define PROF_STAT_BIT(name) (UINT64_C(1) << PROF_STAT_##name)
#define PROF_ALL_STATISTICS (PROF_STAT_BIT(COUNT) - 1)

/* Which of `candidates` deserve a column in a table of the rows under a track's root. Reports and
 * the viewer both choose their columns by this. */
ProfStatistics prof_statistics_in_use(const ProfNode *root, ProfStatistics candidates);

/* What a text report shows. Zeroes give every row of the call trees, in first-call order. */
#pragma once

#include "snapshot/analysis/statistic.h"
#include "snapshot/model/snapshot.h"

#define PROF_SORT_BY_NAME PROF_STAT_COUNT

struct ProfPage;

typedef struct {
    bool is_flat; /* a row for each name, largest total first, in place of the call trees */
    bool has_stddev, has_colour, has_threads_apart, keeps_recursion;
    bool is_brief;      /* no names in the summary and no footer, for a screen that is redrawn */
    const char *metric; /* of the tables; NULL is time */

    /* The room on a terminal, in columns and lines; 0 is no limit. */
    unsigned width, height;

    /* For each table; 0 is no limit. A row is also shown if one below it is. */
    unsigned top, depth;
    double min_share;                                    /* from 0 to 1 */
    bool (*is_wanted)(const ProfNode *node, void *data); /* (nullable) */
    void *data;

    bool is_sorted;
    ProfStatistic sort; /* largest first, or PROF_SORT_BY_NAME */

    /* (nullable) The rules need GLib, so a program's own report has no findings. The trees are NULL
     * if threads are apart. */
    void (*write_findings)(const ProfSnapshot *snapshot, const ProfTree *by_path,
                           const ProfTree *by_name, struct ProfPage *page);
} ProfReportOptions;

static inline bool prof_report_has_filter(const ProfReportOptions *options)
{
    return options->top > 0 || options->depth > 0 || options->min_share > 0 || options->is_wanted;
}

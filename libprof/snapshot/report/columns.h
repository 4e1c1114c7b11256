/* Chooses the columns of one table of a report, fits them to the width, and writes their cells. */
#pragma once

#include "snapshot/report/page.h"
#include "snapshot/report/rows.h"

typedef struct {
    double total; /* NaN if the row lacks the metric */
    bool is_partial;
} ProfMetricCell;

typedef struct {
    const char *metric; /* NULL for that of the table */
    ProfStatistic statistic;
    ProfScale scale;
    ProfMetricCell *cells; /* (nullable) for a metric's total: one for each row that is shown */
    char *title;
    size_t width; /* with the gap before it; 0 if there is no room for the column */
    int priority;
} ProfReportColumn;

/* Starts as zeroes. */
typedef struct {
    ProfReportColumn *all;
    size_t count;
} ProfReportColumns;

/* Adds the columns that have something to say of the rows that are shown. */
void prof_columns_choose(ProfReportColumns *columns, const ProfRows *rows, ProfPage *page);

/* Adds one for the metric of `tree`, which numbers its nodes as the rows' tree does, unless it
 * would be all zero. */
void prof_columns_add_metric(ProfReportColumns *columns, const ProfRows *rows, const ProfTree *tree,
                             ProfPage *page);

/* Sizes the columns, and drops the least useful until `name_width` is left. Returns their width. */
size_t prof_columns_fit(ProfReportColumns *columns, const ProfRows *rows, const ProfPage *page,
                        size_t name_width);

void prof_columns_write_titles(const ProfReportColumns *columns, ProfPage *page);

/* `index` counts the rows that are shown. */
void prof_columns_write_cells(const ProfReportColumns *columns, const ProfNode *node, size_t index,
                              ProfPage *page);

void prof_columns_clear(ProfReportColumns *columns);

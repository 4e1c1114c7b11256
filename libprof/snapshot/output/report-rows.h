/* The lines of a text report's tables. The name comes last on each, so that its length and width
 * upset no column. */
#pragma once

#include "snapshot/analysis/statistic.h"
#include "snapshot/output/report.h"

#define PROF_COLUMN_OF(statistic) (UINT32_C(1) << PROF_STAT_##statistic)

typedef struct {
    FILE *out;
    ProfReportStyle style;
    uint32_t columns;
    const char *calls_title;
    int calls_width;
} ProfReportTable;

void prof_report_write_titles(const ProfReportTable *table);
void prof_report_write_row(const ProfReportTable *table, const ProfNode *node, int depth);

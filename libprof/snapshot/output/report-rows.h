/* The lines of a text report's tables. The name comes last on each, so that its length and width
 * upset no column. */
#pragma once

#include "snapshot/output/wording.h"

#include <stdio.h>

typedef struct {
    bool is_flat; /* a row for each name, largest total first, in place of the call trees */
    bool is_of_time_alone;
    bool is_narrow; /* few enough columns to leave room for names in 80 characters */
    bool has_stddev;
    bool has_colour;
} ProfReportStyle;

typedef struct {
    FILE *out;
    ProfReportStyle style;
    ProfStatistics columns;
    const char *calls_title;
    int calls_width;
} ProfReportTable;

void prof_report_write_titles(const ProfReportTable *table);
void prof_report_write_row(const ProfReportTable *table, const ProfNode *node, int depth);

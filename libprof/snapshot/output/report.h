/* The text reports. They return 0 or -ENOMEM; the caller checks the stream for errors. */
#pragma once

#include "snapshot/model/snapshot.h"

#include <stdio.h>

typedef struct {
    bool is_flat; /* a row for each name, largest total first, in place of the call trees */
    bool is_of_time_alone;
    bool is_narrow; /* few enough columns to leave room for the names in 80 */
    bool has_stddev;
    bool has_colour;
} ProfReportStyle;

int prof_report_write(FILE *out, const ProfSnapshot *snapshot, ProfReportStyle style);

/* For a terminal that can show it, unless NO_COLOR is set. */
bool prof_report_wants_colour(FILE *out);

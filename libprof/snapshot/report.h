/* The text reports. They return 0 or -ENOMEM; the caller checks the stream for errors. */
#pragma once

#include "snapshot/snapshot.h"

#include <stdio.h>

typedef struct {
    bool is_flat; /* a row for each name, largest total first, in place of the call trees */
    bool has_stddev;
    bool has_colour;
} ProfReportStyle;

int prof_report_write(FILE *out, const ProfSnapshot *snapshot, ProfReportStyle style);

/* For a terminal that can show it, unless NO_COLOR is set. */
bool prof_report_wants_colour(FILE *out);

/* The two formats of prof-cli. */
int prof_report_write_tree(FILE *out, const ProfSnapshot *snapshot);
int prof_report_write_table(FILE *out, const ProfSnapshot *snapshot);

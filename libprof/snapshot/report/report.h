/* Writes a snapshot as a text report. */
#pragma once

#include "snapshot/model/snapshot.h"
#include "snapshot/report/options.h"

#include <stdio.h>

/* Returns 0 or -ENOMEM; the caller checks the stream for errors. */
int prof_report_write(FILE *out, const ProfSnapshot *snapshot, const ProfReportOptions *options);

/* True if `out` is a terminal that can show colour, and NO_COLOR is not set. */
bool prof_report_wants_colour(FILE *out);

/* The text reports. They return 0 or -ENOMEM; the caller checks the stream for errors. */
#pragma once

#include "snapshot/model/snapshot.h"
#include "snapshot/output/report-rows.h"

#include <stdio.h>

int prof_report_write(FILE *out, const ProfSnapshot *snapshot, ProfReportStyle style);

/* For a terminal that can show it, unless NO_COLOR is set. */
bool prof_report_wants_colour(FILE *out);

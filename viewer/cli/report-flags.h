/* The options that shape a text report, which `report` and `run` share. */
#pragma once

#include "snapshot/model/snapshot.h"
#include "snapshot/report/options.h"

#include <glib.h>

/* Starts as zeroes. */
typedef struct {
    char *top, *depth, *min_share, *sort, *metric;
    GStrv patterns;
    gboolean shows_all, has_threads_apart, keeps_recursion;
    ProfReportOptions options; /* from prof_report_flags_check(); it points into this */
} ProfReportFlags;

void prof_report_flags_add(ProfReportFlags *flags, GOptionContext *context);
void prof_report_flags_clear(ProfReportFlags *flags);

/* Call it after parsing. `has_report` is whether any output is a tree or a table. */
gboolean prof_report_flags_check(ProfReportFlags *flags, gboolean has_report, GError **error);

/* Fails if the metric, or a pattern, is nowhere in the snapshot. */
gboolean prof_report_flags_check_names(const ProfReportFlags *flags, const ProfSnapshot *snapshot,
                                       GError **error);

/* What a report says of the builds of OpenCL programs. */
#pragma once

#include "snapshot/analysis/builds.h"
#include "snapshot/report/page.h"

/* One line for the summary, if any failed or were repeated. */
void prof_build_table_write_headline(const ProfBuilds *builds, ProfPage *page);

/* On a terminal, it lists only a few of those that failed or were repeated. */
void prof_build_table_write(const ProfBuilds *builds, ProfPage *page);

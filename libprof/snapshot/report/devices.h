/* What a report says of devices' idle time and memory, and of failed calls. `tallies` is from
 * prof_merge_tallies(). */
#pragma once

#include "snapshot/report/page.h"

/* A few lines, for the summary. */
void prof_devices_write_summary(const ProfTree *tallies, ProfPage *page);

/* The lists behind those lines. */
void prof_devices_write_lists(const ProfTree *tallies, const ProfTree *by_path, ProfPage *page);

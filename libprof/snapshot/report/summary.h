/* The opening of a report: how each group of threads spent the wall time, and the hottest names. */
#pragma once

#include "snapshot/report/page.h"

/* `by_name` is made from `by_path`, which is of time and not folded. */
void prof_summary_write(const ProfTree *by_path, const ProfTree *by_name, const ProfTree *tallies,
                        ProfPage *page);

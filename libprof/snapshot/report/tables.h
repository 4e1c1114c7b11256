/* The body of a report: a table for each thread name and device, and one for its counters. */
#pragma once

#include "snapshot/report/page.h"

/* `by_path` is of time, and not folded. Takes about `lines` lines at most. */
void prof_tables_write(const ProfTree *by_path, size_t lines, ProfPage *page);

/* Whether a thread's zones include those of fibers, which overlap. */
bool prof_root_has_fibers(const ProfNode *root);

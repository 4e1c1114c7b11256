/* What a report says of its runs, apart from their figures. */
#pragma once

#include "snapshot/model/snapshot.h"
#include "snapshot/report/page.h"

/* Their programs, states and wall times. */
void prof_runs_write_states(const ProfSnapshot *snapshot, ProfPage *page);

/* What a call costs, and which clock timed it. */
void prof_runs_write_method(const ProfSnapshot *snapshot, ProfPage *page);

void prof_runs_write_losses(const ProfSnapshot *snapshot, ProfPage *page);

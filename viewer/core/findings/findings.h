/* Findings: what is wrong with a run, how much time is at stake, and what to try. They follow from
 * a snapshot's totals alone, so they hold for any source and range. */
#pragma once

#include "core/findings/finding.h"

/* Returns (transfer full) (element-type ProfFinding) those that matter. Those with no time at stake
 * come first, then the most time. They refer to nothing in the snapshot. */
GPtrArray *prof_findings_list(ProfAnalyses analyses);

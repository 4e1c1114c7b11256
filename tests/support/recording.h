/* Recordings with something of everything, for the tests of formats. */
#pragma once

#include "support/program.h"

/* Awkward names and figures, every metric, losses, threads and a zone left open by _exit(); then
 * the kernels of a sample; then a run with only a loss. It also gives their segments' paths. */
GPtrArray *record_awkward_segments(void);
ProfSnapshot *record_awkward_and_kernels(void);

/* Every call, gap and open zone of a history as text, lane by lane. */
char *describe_history(ProfHistory *history);

/* Checks where the timeline puts the probe's commands, and so the mapping of the device's clock. */
#pragma once

#include "core/doctor/checkup.h"
#include "core/history/history.h"
#include "probe/results.h"

/* `run` is the probe's, and the first in `history`. */
void prof_doctor_check_timeline(ProfCheckup *checkup, const ProfProbeResults *results,
                                const ProfRun *run, ProfHistory *history, uint64_t resolution_ns);

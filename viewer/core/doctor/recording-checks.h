/* Checks what libprof recorded of the probe against what the probe's own events said. */
#pragma once

#include "core/doctor/probe-run.h"

/* `run` had the layer, and ran commands to a good end. */
void prof_doctor_check_recording(ProfCheckup *checkup, const ProfProbeRun *run,
                                 uint64_t resolution_ns);

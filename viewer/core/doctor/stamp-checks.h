/* Checks a driver's own timestamps, on which all of libprof's figures for its device rest. */
#pragma once

#include "core/doctor/checkup.h"
#include "probe/results.h"

/* Whether the command has a duration. */
static inline gboolean prof_probe_command_is_timed(const ProfProbeCommand *command)
{
    return command->start > 0 && command->start <= command->end;
}

void prof_doctor_check_stamps(ProfCheckup *checkup, const ProfProbeResults *results);

/* Compares the rate of the device's clock with the host's. */
void prof_doctor_check_drift(ProfCheckup *checkup, const ProfProbeResults *results,
                             uint64_t resolution_ns);

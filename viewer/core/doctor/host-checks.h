/* The doctor's checks that need no OpenCL. */
#pragma once

#include "core/doctor/checkup.h"

#include <stdint.h>

/* The release, the system and the variables that matter, for a bug report. */
void prof_doctor_describe_host(ProfCheckup *checkup);

/* Returns whether a program can record. */
gboolean prof_doctor_check_folder(ProfCheckup *checkup);

/* Checks the clock that libprof would choose. */
void prof_doctor_check_clock(ProfCheckup *checkup);

/* The same for any clock. */
void prof_doctor_check_ticks(ProfCheckup *checkup, const char *name, uint64_t (*read_ticks)(void));

void prof_doctor_check_perf(ProfCheckup *checkup);

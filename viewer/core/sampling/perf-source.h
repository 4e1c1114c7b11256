/* Records from the kernel's perf events. An error says why they were refused. */
#pragma once

#include "core/sampling/record.h"

/* For the next command that the calling thread starts, with all its threads and children. */
ProfRecordSource *prof_perf_source_new_for_launch(GError **error);

/* For a running process and its threads. */
ProfRecordSource *prof_perf_source_new_for_process(int pid, GError **error);

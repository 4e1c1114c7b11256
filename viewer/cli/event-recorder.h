/* For `run`: drains the rings while the command runs, into the outputs that have events. */
#pragma once

#include "cli/outputs.h"

typedef struct ProfEventRecorder ProfEventRecorder;

gboolean prof_event_recorder_is_needed(const ProfOutputs *outputs);

/* It starts threads, which inherit the caller's signal mask. It borrows both. */
ProfEventRecorder *prof_event_recorder_start(const ProfOutputs *outputs, const char *folder);

/* Once the command has ended: completes the files, and frees it. */
gboolean prof_event_recorder_finish(ProfEventRecorder *recorder, GError **error);

/* Records the events of a command while `prof-cli run` runs it, for the output formats that need
 * events (traces and .prof files). */
#pragma once

#include "cli/outputs.h"

typedef struct ProfEventRecorder ProfEventRecorder;

gboolean prof_event_recorder_is_needed(const ProfOutputs *outputs);

/* Follows the segments that appear in `folder`, on threads that inherit the caller's signal mask.
 * `outputs` and `folder` (transfer none) must outlive the recorder. */
ProfEventRecorder *prof_event_recorder_start(const ProfOutputs *outputs, const char *folder);

/* Completes the files, once the command has ended. `recorder` is (transfer full). */
gboolean prof_event_recorder_finish(ProfEventRecorder *recorder, GError **error);

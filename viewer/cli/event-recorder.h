/* Records the events of a command while `prof-cli run` runs it, for the output formats that need
 * events (traces and .prof files). */
#pragma once

#include "cli/outputs.h"
#include "core/launch/run-keeper.h"

typedef struct ProfEventRecorder ProfEventRecorder;

gboolean prof_event_recorder_is_needed(const ProfOutputs *outputs);

/* Follows the runs that `keeper` offers, on threads that inherit the caller's signal mask.
 * `outputs` and `keeper` (transfer none) must outlive the recorder. */
ProfEventRecorder *prof_event_recorder_start(const ProfOutputs *outputs, ProfRunKeeper *keeper);

/* Completes the files, once the keeper has finished. `recorder` is (transfer full). */
gboolean prof_event_recorder_finish(ProfEventRecorder *recorder, GError **error);

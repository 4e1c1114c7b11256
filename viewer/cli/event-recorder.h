/* For `run`: drains the rings while the command runs, into the outputs that have events. */
#pragma once

#include "cli/outputs.h"

typedef struct ProfTaps ProfTaps;

gboolean prof_taps_are_needed(const ProfOutputs *outputs);

/* It starts threads, which inherit the caller's signal mask. It borrows both. */
ProfTaps *prof_taps_start(const ProfOutputs *outputs, const char *folder);

/* Once the command has ended: completes the files, and frees it. */
gboolean prof_taps_finish(ProfTaps *taps, GError **error);

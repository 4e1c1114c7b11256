/* Counts what could not be recorded. Lock-free, from any thread, once the run has started. */
#pragma once

#include "segment/layout.h"

/* `name` may be 0. When the table of names is full, the loss is counted without its name. */
void prof_count_loss(ProfLossCause cause, ProfRef name);

/* For a name that may not be in the segment yet. NULL is no name. */
void prof_count_named_loss(ProfLossCause cause, const char *text);

/* Interns what a caller passed, and counts a loss if it is too long. */
ProfRef prof_name_intern_checked(const char *text);

/* For a reset. Causes that are counted once, and still hold, are kept. */
void prof_losses_restart(void);

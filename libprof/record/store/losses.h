/* Counts what could not be recorded. Lock-free, from any thread, once the run has started. */
#pragma once

#include "segment/layout.h"

/* `name` may be 0. When the table of names is full, the loss is counted without its name. */
void prof_count_loss(ProfLossCause cause, ProfRef name);

/* The same, for a name (nullable) that may not be in the segment yet. */
void prof_count_named_loss(ProfLossCause cause, const char *text);

/* Interns a name (nullable) as the program passed it, and counts a loss if it is too long. 0 if
 * there is no room. */
ProfRef prof_name_intern_checked(const char *text);

/* For a reset. Losses that are about the machine are kept: they are counted once, and still
 * hold. */
void prof_losses_restart(void);

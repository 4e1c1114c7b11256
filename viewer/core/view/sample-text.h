/* Describes what samples say, in the user's language. Every result is (transfer full) plain text,
 * and empty where it does not apply. */
#pragma once

#include "core/view/view-nodes.h"

/* How many samples a function's figures rest on, and how far off that may leave them. */
char *prof_text_of_estimate(const ProfNode *node);

/* How a zone's time divides into running, waiting for a processor, and being blocked. */
char *prof_text_of_states(const ProfNode *node);

/* What was sampled outside the zones of a thread that has some. */
char *prof_text_of_outside(const ProfNode *root);

/* A state's name, as a heading (transfer none). */
const char *prof_text_of_state(ProfThreadState state);

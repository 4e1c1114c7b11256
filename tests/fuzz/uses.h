#pragma once

#include "core/history/history.h"
#include "core/range/timed-snapshot.h"

/* Puts what was read through every format, and all that the viewer lays out. */
void use_everywhere(ProfTimedSnapshot *timed, ProfHistory *history, size_t seed);

/* Touching a mapped file past its end raises SIGBUS. To survive the truncation of a segment, the
 * viewer and prof-cli catch that signal and read zeroes instead. libprof itself handles no signal,
 * and so has no such guard. */
#pragma once

#include "snapshot/read/segment-view.h"

/* Guards a view that has just been opened, until the view is closed. */
void prof_truncation_guard_add(ProfSegmentView *view);

/* Touching a mapped file past its end raises SIGBUS. So that a segment can be cut short under our
 * programs, they catch that and read zeroes. libprof, which takes no signal, has no such guard. */
#pragma once

#include "snapshot/read/segment-view.h"

/* For a view that has just been opened. It lasts until the view is closed. */
void prof_truncation_guard_add(ProfSegmentView *view);

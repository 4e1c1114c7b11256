/* Adds a run's sampled functions, lines and waits to its tracks, once those have been read. */
#pragma once

#include "snapshot/read/track-reader.h"

/* False if memory ran out. */
bool prof_samples_read(ProfTrackReader *reader);

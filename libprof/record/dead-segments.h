/* Crashes leave their segments behind, to be read later. This keeps their number down. */
#pragma once

#include "segment/layout.h"

/* In the name, so that a folder of kept segments is passed over without opening any. */
#define PROF_KEPT_SUFFIX ".kept" PROF_SEG_SUFFIX
#define PROF_UNPUBLISHED_SUFFIX ".new"

/* Removes all but the newest eight dead segments, and never a kept one. Needs the lock. */
void prof_remove_dead_segments(const char *folder);

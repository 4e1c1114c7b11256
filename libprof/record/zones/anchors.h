/* Files zones elsewhere than under the zone that they run inside: under a path from another thread,
 * or as a fiber's. See ProfAnchorType. The thread's gate must be busy. */
#pragma once

#include "record/store/paths.h"
#include "record/tracks/track.h"

/* The path that a zone, or a node of depth 0, is filed under. 0 if there is no room. */
ProfPathId prof_anchors_path_of(const ProfSegNode *zone);

/* The path that the zone's open call was begun under, or 0 if it was begun in the usual way. */
ProfPathId prof_anchors_given_path(const ProfSegNode *zone);

/* The parent for a zone that the thread begins now: for a `path` of 0, its innermost zone. NULL if
 * there is no room. */
ProfSegNode *prof_anchors_parent_for(ProfPathId path);

/* The parent, on the thread's track, of fibers' zones that began on the track of root `home`. NULL
 * if there is no room. */
ProfSegNode *prof_anchors_for_fiber(ProfRef home);

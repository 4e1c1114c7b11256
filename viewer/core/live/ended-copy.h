/* A deleted segment takes its room in the folder for as long as it is mapped. A reader that goes on
 * showing an ended run's totals therefore works from a copy, which for a short run is a few pages.
 */
#pragma once

#include "snapshot/read/segment-view.h"

/* Points `view` at a private copy of all but the run's older events. If there is no memory for one,
 * the view stays as it is. */
void prof_ended_copy_replace(ProfSegmentView *view);

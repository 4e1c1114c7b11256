/* The program's end of segment/launcher.h. Nothing here waits for the launcher. All calls need the
 * lock. */
#pragma once

#include <stdbool.h>

/* Call it first. `folder` (transfer none) is where this run's segment should go. */
void prof_handover_find_launcher(const char *folder);

/* Whether a launcher has asked for the segments of that folder. */
bool prof_handover_is_wanted(void);

/* Whether the launcher can take a segment that is in no folder, and its folder is so full that the
 * rest is better left for other segments to grow in, and for the host. */
bool prof_handover_should_spare_folder(void);

/* False if there is no launcher, or it cannot be reached. */
bool prof_handover_send(int segment_fd, const char *file_name);

/* Lets a launcher know that this run has no segment for it. */
void prof_handover_report_failure(const char *file_name);

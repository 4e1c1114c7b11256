/* Gives snapshots the file and line of each function and call site that a segment has only the
 * address of. */
#pragma once

/* From now on, for every segment that this process reads. */
void prof_line_finder_install(void);

/* Reads a node's location. One that is an address in the program's code becomes "file:line" in a
 * reader that can look it up, and otherwise "module+0xoffset", as addr2line takes them. */
#pragma once

#include "snapshot/read/segment-view.h"

/* Replaces a text of segment/code-address.h with "file:line", or returns false and leaves it. Any
 * thread that reads a segment calls it. */
typedef bool (*ProfLineFinder)(char location[PROF_TEXT_SIZE]);

/* For the whole process. */
void prof_set_line_finder(ProfLineFinder finder);

/* Like prof_segment_view_text(). Only libprof-auto's zones have an address. */
bool prof_read_location(ProfSegmentView *view, ProfRef ref, char location[PROF_TEXT_SIZE],
                        bool *is_address);

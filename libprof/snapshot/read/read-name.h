/* Reads the names of nodes and losses. A function's name depends on which others its run has. */
#pragma once

#include "snapshot/read/segment-view.h"

/* As prof_segment_view_text() and prof_segment_view_description(). A function has the description
 * of the most exact of its names that has one. */
bool prof_read_name(ProfSegmentView *view, ProfRef name, char text[PROF_TEXT_SIZE]);
bool prof_read_description(ProfSegmentView *view, ProfRef name, char text[PROF_TEXT_SIZE]);

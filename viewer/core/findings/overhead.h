/* libprof's own cost distorts the figures. */
#pragma once

#include "snapshot/model/tree.h"

/* The advice for one row. Empty unless that cost makes up most of the zone's time. */
const char *prof_text_of_overhead(const ProfNode *node);

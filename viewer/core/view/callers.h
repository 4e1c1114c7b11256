/* The inverted tree, which answers "who calls this?". */
#pragma once

#include "snapshot/model/tree.h"

/* The first level is that of the tree by name. Under each name come its callers, and under those
 * theirs. A caller's node has the caller's name, but the kind and the figures of the first-level
 * name, for the calls that came that way. */
ProfTree *prof_callers_invert(const ProfTree *by_path);

/* Finds where on a stack a zone begins, so that only the frames inside it are filed under it. */
#pragma once

#include "core/stacks/unwind.h"
#include "snapshot/read/segment-view.h"

/* Returns the index of the innermost frame of the function that began `zone`. If that is not on the
 * stack, as when it has returned, it tries the zones around it. -1 if none is. */
int prof_stack_find_zone(const ProfStack *stack, ProfAddressSpace *space, ProfSegmentView *view,
                         ProfRef zone);

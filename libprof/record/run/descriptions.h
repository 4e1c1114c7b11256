/* The texts that prof_describe() gives to names. Programs often describe their zones before they
 * fork, so a forked child's run starts with its parent's descriptions. */
#pragma once

#include "segment/layout.h"

/* `text` is copied. False if `name` is 0, or the segment has no room. */
bool prof_descriptions_set(ProfRef name, const char *text);

/* Copies the descriptions out of the parent's segment, which must still be mapped. Needs the
 * lock. */
void prof_descriptions_after_fork_in_child(void);

/* For a new run: stores the descriptions that a forked child has copied. Needs the lock. */
void prof_descriptions_start(void);

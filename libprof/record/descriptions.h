/* prof_describe(). Programs often describe their zones before they fork, so a child keeps them.
 * Both of these need the lock. */
#pragma once

/* While the parent's segment is still mapped. */
void prof_descriptions_after_fork_in_child(void);

/* For a new run. */
void prof_descriptions_start(void);

/* A far end that a test can cut off. It prints a greeting first, as a login may. If TEST_VIA is
 * set, it is reached through that command. */
#pragma once

#include "core/remote/link.h"

ProfLink *far_end_connect(void);

/* Kills it, and refuses new connections until it is mended. */
void far_end_cut(void);
void far_end_mend(void);

/* Notes where on the stack each command was enqueued, if PROF_CALL_SITES is on. It stores only
 * addresses: a reader finds their functions and lines. */
#pragma once

#include "segment/layout.h"

extern bool prof_call_sites_are_on;

/* Reads the variable. Once, as the layer starts. */
void prof_call_sites_set_up(void);

/* The site from which the calling thread has entered the layer, or 0. Lock-free. */
ProfRef prof_call_site_here(void);

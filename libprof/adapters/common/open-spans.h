/* Spans that a host knows by a number, and may end on any thread. */
#pragma once

#include <stdint.h>

/* Both need a connected adapter. An id is never 0. The end of one that is not open is a loss under
 * the name `call`. */
uint64_t prof_open_span(const char *name);
void prof_close_span(uint64_t id, const char *call);

/* A library that has never heard of libprof, built with no frame pointers. */
#pragma once

#include <stdint.h>

/* Each takes time in proportion to `steps`, in code of its own. */
void first_work(uint64_t steps);
void second_work(uint64_t steps);
void third_work(uint64_t steps);

/* Its loop is in inlined_loop(). */
void outer_work(uint64_t steps);

/* Calls first_work() below a frame that is larger than any copy of the stack. */
void deep_work(uint64_t steps);

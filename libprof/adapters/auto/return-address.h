/* Reads the return address of a frame that may be long gone, even with its stack. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whether it is always the highest word of a frame. */
#if defined(__x86_64__)
#define PROF_RETURN_ADDRESS_IS_AT_TOP 1
#else
#define PROF_RETURN_ADDRESS_IS_AT_TOP 0
#endif

/* `alive` is the top of a live frame, below `top`. Returns false if the address cannot be had, as
 * on processors that keep it in no fixed place. */
bool prof_read_return_address(uintptr_t top, uintptr_t alive, void **address);

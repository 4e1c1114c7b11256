/* Runs a function on a large stack of ours, since a thread of the host's may have only 16 KiB. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* If there is no memory for that stack, `function` runs on the caller's. One thread at a time. */
void prof_call_on_own_stack(void (*function)(void *), void *data);

/* The same on a stack of `size` bytes that lasts only for this call. It may be used inside the
 * other. Returns false, without calling `function`, if there is no room for the stack. */
bool prof_call_on_new_stack(size_t size, void (*function)(void *), void *data);

/* Runs a function on a large stack of ours, since a thread of the host's may have only 16 KiB. */
#pragma once

/* If there is no memory for that stack, `function` runs on the caller's. One thread at a time. */
void prof_call_on_own_stack(void (*function)(void *), void *data);

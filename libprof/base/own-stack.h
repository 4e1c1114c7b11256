/* For deep work on a thread of the host's, whose stack may be as small as 16 KiB. */
#pragma once

/* Runs it on the caller's own stack if there is no memory for another. One thread at a time. */
void prof_call_on_own_stack(void (*function)(void *), void *data);

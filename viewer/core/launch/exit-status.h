/* Finds out how a process ended that is not our own child, and so cannot be waited for. */
#pragma once

#include <glib.h>

typedef enum {
    PROF_ENDING_UNKNOWN, /* so far */
    PROF_ENDING_EXITED,  /* by exit() or _exit(), with any status */
    PROF_ENDING_KILLED,
} ProfEnding;

ProfEnding prof_ending_from_wait_status(int status);

/* Returns (transfer full) a pidfd for the process at the other end of a socket, or -1. */
int prof_ending_open_peer(int connection);

/* Known once the process's parent has waited for it, on Linux 6.15 and later. `pidfd` may be -1. */
ProfEnding prof_ending_from_pidfd(int pidfd);

/* Known only until its parent has waited for it. */
ProfEnding prof_ending_from_zombie(int pid);

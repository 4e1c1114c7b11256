/* Ends prof-cli in good order when it cannot go on: with a message and status 2 if memory runs out,
 * and with no half-written file after that or after a signal. */
#pragma once

#include <sys/types.h>

/* Call it first in main(). */
void prof_sudden_exit_init(void);

/* `text` (nullable) (transfer none) is written to stdout before the message, to undo changes to the
 * terminal. */
void prof_sudden_exit_set_terminal_reset(const char *text);

/* The message then names the folder that has the recording, and the exit waits for `command`: a
 * batch system would end it along with prof-cli. `folder` is copied. */
void prof_sudden_exit_set_launch(const char *folder, pid_t command);

/* Lets prof_cl_event() name a command that the layer has captured, however long ago it finished.
 *
 * A command is "open" to a name until it gets one, until its event's handle is used for another, or
 * until too many later ones have finished; then it is "closed". One that finishes while open is
 * "kept" here. It waits for a moment, since names usually follow at once, and is then recorded
 * provisionally, under its default name. */
#pragma once

#include "opencl/command.h"

/* The first four functions are for any thread. This one opens `command` (transfer none). */
void prof_late_names_open(ProfCommand *command);

/* Names the event's command, and closes it. A name of 0 leaves the default. False if the name finds
 * no command, open or skipped. */
bool prof_late_names_give(cl_event event, ProfRef name);

/* The event belongs to a command that a pause has left out, so a name for it is no mistake. */
void prof_late_names_skip(cl_event event);

/* Whether a finished command has been named and waits to be recorded or moved. */
bool prof_late_names_have_closed(void);

/* The rest are for the one thread that collects. */

/* Keeps a finished command (transfer full) if it is still open. Otherwise returns false, and the
 * command stays the caller's. */
bool prof_late_names_keep(ProfCommand *command);

/* Records the kept commands that have been named or have waited long enough or, with `flush`,
 * all. */
void prof_late_names_record(bool flush);

/* Moves the provisional commands that have been named to their new series. It goes through all that
 * are kept. */
void prof_late_names_rename(void);

bool prof_late_names_have_work(void);

/* In a forked child: drops the parent's commands. */
void prof_late_names_forget(void);

/* A command that the viewer has launched: its process, its output and how it ended. Emits "ended"
 * once the command and all the processes that it started have ended. */
#pragma once

#include "core/launch/launch.h"
#include "core/launch/output-log.h"

#define PROF_TYPE_CHILD prof_child_get_type()
G_DECLARE_FINAL_TYPE(ProfChild, prof_child, PROF, CHILD, GObject)

/* Returns (transfer full) the child. With `shares_terminal`, the command reads the viewer's stdin,
 * and its output is also copied to the viewer's stdout and stderr. */
ProfChild *prof_child_start(const ProfCommandLine *command, gboolean shares_terminal,
                            GError **error);

/* Returns (transfer full) a new child for the same command. */
ProfChild *prof_child_start_again(ProfChild *self, GError **error);

/* The same, with its stacks sampled. */
ProfChild *prof_child_start_sampled(ProfChild *self, GError **error);

/* Sends SIGTERM to the command and its descendants, and SIGKILL to any left after three seconds. */
void prof_child_stop(ProfChild *self);

const ProfLaunch *prof_child_get_launch(ProfChild *self);
const char *prof_child_get_name(ProfChild *self);
ProfOutputLog *prof_child_get_output(ProfChild *self);

typedef struct {
    int pid;
    gboolean is_running, was_stopped; /* `is_running` is of the command's own process only */
    gboolean has_survivors;           /* it has ended, but processes that it started have not */
    int exit_status, signal;          /* once it has ended; the signal is 0 if it exited */
    uint64_t elapsed;                 /* ns */
} ProfChildState;

ProfChildState prof_child_get_state(ProfChild *self);

/* Removes the recording folders of all children not yet finalized. For when the viewer exits. */
void prof_children_remove_recordings(void);

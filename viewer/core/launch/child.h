/* A command that the viewer has launched: its process, its output and how it ended.
 *
 * Signal: "ended", once it and all that it started have. */
#pragma once

#include "core/launch/launch.h"
#include "core/launch/output-log.h"

#define PROF_TYPE_CHILD prof_child_get_type()
G_DECLARE_FINAL_TYPE(ProfChild, prof_child, PROF, CHILD, GObject)

/* With `shares_terminal` it reads our stdin, and what it writes also goes where ours would. */
ProfChild *prof_child_start(const ProfCommandLine *command, gboolean shares_terminal,
                            GError **error);

/* A new run of the same command. */
ProfChild *prof_child_start_again(ProfChild *self, GError **error);

/* Asks it and all that it started to end, and kills what has not after three seconds. */
void prof_child_stop(ProfChild *self);

const ProfLaunch *prof_child_get_launch(ProfChild *self);
const char *prof_child_get_name(ProfChild *self);
ProfOutputLog *prof_child_get_output(ProfChild *self);

typedef struct {
    int pid;
    gboolean is_running, was_stopped; /* the first is of the command itself */
    gboolean has_survivors;
    int exit_status, signal; /* once it has ended; the signal is 0 if it exited */
    uint64_t elapsed;        /* ns */
} ProfChildState;

ProfChildState prof_child_get_state(ProfChild *self);

/* For the viewer's last moment: removes the folders of those that are still held. */
void prof_children_remove_recordings(void);

/* Gets the OpenCL layer into a command that is about to be launched. */
#pragma once

#include "core/launch/command-line.h"

/* Each is a path, or NULL if there is none. */
typedef struct {
    char *layer;
    char *blind_loader;   /* the one that the command would get, if it ignores layers */
    char *capable_loader; /* one that does not; it takes the other's place if there are both */
    gboolean is_linked;   /* the program itself needs a loader, rather than maybe opening one */
} ProfOpenclSetup;

/* Changes `environment`, and may put links into `folder`. */
void prof_opencl_setup_init(ProfOpenclSetup *setup, const ProfCommandLine *command,
                            const char *folder, GStrv *environment);
void prof_opencl_setup_clear(ProfOpenclSetup *setup);

/* Prepares to run a command so that its segments, and those of its children, outlive it in a
 * private folder. */
#pragma once

#include "core/launch/opencl-setup.h"
#include "snapshot/model/snapshot.h"

typedef struct {
    ProfCommandLine *command;
    char *folder; /* for the recording; made inside the usual folder of segments */
    gboolean keeps_folder;
    GStrv environment;
    ProfOpenclSetup opencl;
} ProfLaunch;

ProfLaunch *prof_launch_new(const ProfCommandLine *command, GError **error);

void prof_launch_remove_folder(const ProfLaunch *launch);

/* Also removes the folder, unless it is to be kept. */
void prof_launch_free(ProfLaunch *launch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfLaunch, prof_launch_free)

/* Returns (transfer full) (nullable) a message on why nothing, or no OpenCL command, was recorded,
 * and what to do about it. NULL if nothing is amiss. */
char *prof_launch_explain(const ProfLaunch *launch, const ProfSnapshot *snapshot,
                          gboolean has_ended);

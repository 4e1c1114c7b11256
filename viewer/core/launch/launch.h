/* Prepares to run a command so that its recording, and those of its children, outlive it. */
#pragma once

#include "core/launch/opencl-setup.h"
#include "core/launch/run-keeper.h"
#include "snapshot/model/snapshot.h"

typedef struct {
    ProfCommandLine *command;
    char *folder; /* the command's PROF_DIR; made inside the usual folder of segments */
    ProfRunKeeper *keeper;
    ProfSampler *sampler;   /* (nullable) */
    char *perf_refusal;     /* (nullable) why it uses the timer */
    GError *sampling_error; /* (nullable) why it has no sampler, though one was asked for */
    GPtrArray *notices;     /* (element-type utf8) about what it will not record */
    gboolean keeps_folder;
    GStrv environment;
    ProfOpenclSetup opencl;
} ProfLaunch;

/* The calling thread must be the one that starts the command, and then start no other.
 * With `offers_views`, the caller must take each run by prof_run_keeper_pop_view(). */
ProfLaunch *prof_launch_new(const ProfCommandLine *command, gboolean offers_views, GError **error);

/* Once the command has ended: on return, every sample is in its run. */
void prof_launch_finish_sampling(const ProfLaunch *launch);

/* Also removes the folder, unless it is to be kept. */
void prof_launch_free(ProfLaunch *launch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfLaunch, prof_launch_free)

/* Runs prof-probe once, and survives whatever the driver does to it. */
#pragma once

#include "core/doctor/checkup.h"
#include "core/launch/launch.h"
#include "probe/results.h"

typedef struct {
    const char *program;
    ProfProbeTask task;
    guint device;
    gboolean has_layer;
} ProfProbeRequest;

typedef struct {
    ProfProbeResults results; /* with its counts in bounds and its texts terminated */
    ProfLaunch *launch;       /* (nullable) if it had the layer */
    char *problem;            /* (nullable) why it did not end well */
    char *output;             /* (nullable) the end of what it printed */
} ProfProbeRun;

/* With the layer, it is launched just as by `prof-cli run`. The signals that would end the doctor
 * end the probe, and are left in the checkup. */
ProfProbeRun *prof_probe_run(ProfCheckup *checkup, ProfProbeRequest request);

void prof_probe_run_free(ProfProbeRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfProbeRun, prof_probe_run_free)

/* Returns whether it ended well. If not, the check of that name fails. */
gboolean prof_probe_run_check(const ProfProbeRun *run, ProfCheckup *checkup, const char *name);

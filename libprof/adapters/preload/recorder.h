/* A preloaded library's way to libprof. */
#pragma once

#include "adapters/preload/open-libprof.h"
#include "base/atomics.h"
#include "record/plugin/preload-api.h"

/* Initial-exec, since the general model may call malloc(). */
#define PROF_THREAD_LOCAL __attribute__((tls_model("initial-exec"))) _Thread_local

/* Call from the library's constructor. If the host's libprof is of another release, it says so, and
 * nothing is recorded. `feature` is the name in --with. */
void prof_recorder_connect(const char *feature);

extern __attribute__((visibility("hidden"))) const ProfPreloadApi *prof_connected_recorder;

/* NULL until it is connected. */
static inline const ProfPreloadApi *prof_recorder(void)
{
    return prof_acquire(prof_connected_recorder);
}

/* As the recorder's `join`, but false too if there is no recorder, or if this is a child of
 * vfork(), which would start a run in its parent's memory. */
bool prof_recorder_join(const void *caller);

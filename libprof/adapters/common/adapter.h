/* An adapter's way to libprof. */
#pragma once

#include "adapters/preload/open-libprof.h"
#include "base/atomics.h"
#include "record/plugin/adapter-api.h"

/* Each adapter defines it: its name in --with. */
extern const char prof_adapter_name[];

extern __attribute__((visibility("hidden"))) const ProfAdapterApi *prof_connected_adapter;

/* It keeps errno. If the host's libprof is of another release, it says so once. */
__attribute__((cold)) const ProfAdapterApi *prof_adapter_connect(void);

/* NULL if nothing can be recorded. It connects at first use, since a launcher's variables also
 * reach shells and mpirun. */
static inline const ProfAdapterApi *prof_adapter(void)
{
    const ProfAdapterApi *api = prof_acquire(prof_connected_adapter);
    return __builtin_expect(api != NULL, 1) ? api : prof_adapter_connect();
}

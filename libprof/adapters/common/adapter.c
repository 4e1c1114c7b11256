#include "adapters/common/adapter.h"

#include <pthread.h>

const ProfAdapterApi *prof_connected_adapter;

static void connect_once(void)
{
    const ProfAdapterApi *(*get_api)(void) = prof_find_in_libprof(PROF_ADAPTER_API_SYMBOL);
    if (get_api)
        prof_publish(prof_connected_adapter, get_api());
    else
        prof_recorder_warn(prof_adapter_name, PROF_OTHER_RELEASE);
}

const ProfAdapterApi *prof_adapter_connect(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved_errno = errno;
    pthread_once(&once, connect_once);
    errno = saved_errno;
    return prof_acquire(prof_connected_adapter);
}

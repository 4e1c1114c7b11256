#include "adapters/preload/recorder.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

const ProfPreloadApi *prof_connected_recorder;
static pid_t own_pid;

static void note_pid(void)
{
    own_pid = getpid();
}

void prof_recorder_connect(const char *feature)
{
    int saved_errno = errno;
    const ProfPreloadApi *(*get_api)(void) = prof_find_in_libprof(PROF_PRELOAD_API_SYMBOL);
    if (get_api) {
        note_pid();
        pthread_atfork(NULL, NULL, note_pid);
        prof_publish(prof_connected_recorder, get_api());
    } else {
        prof_recorder_warn(feature, PROF_OTHER_RELEASE);
    }
    errno = saved_errno;
}

bool prof_recorder_join(const void *caller)
{
    const ProfPreloadApi *recorder = prof_recorder();
    return recorder && (recorder->has_run() || getpid() == own_pid) && recorder->join(caller);
}

#include "adapters/preload/recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const ProfPreloadApi *prof_connected_recorder;
static pid_t own_pid;

static void note_pid(void)
{
    own_pid = getpid();
}

/* The host's libprof, or else the one that belongs to this library: one folder up when installed,
 * and two in a build tree. It is opened locally, so that it takes no call from a host that has a
 * prof_begin() of its own. NULL if there is none. */
static void *open_libprof(void)
{
    static const char *const places[] = {"..", "../.."};
    static char path[PATH_MAX];
    void *library = dlopen(LIBPROF_SONAME, RTLD_NOW | RTLD_NOLOAD);
    Dl_info self;
    const char *slash = dladdr(path, &self) ? strrchr(self.dli_fname, '/') : NULL;
    for (size_t i = 0; !library && slash && i < sizeof places / sizeof *places; i++) {
        snprintf(path, sizeof path, "%.*s/%s/" LIBPROF_SONAME, (int)(slash - self.dli_fname),
                 self.dli_fname, places[i]);
        library = dlopen(path, RTLD_NOW);
    }
    return library;
}

/* NULL if there is none. It leaves no error for the host's dlerror(). */
static void *find(const char *name)
{
    void *library = open_libprof(), *symbol = library ? dlsym(library, name) : NULL;
    dlerror();
    return symbol;
}

void prof_recorder_warn(const char *feature, const char *reason)
{
    char message[256];
    snprintf(message, sizeof message, "--with %s records nothing in %.64s: %s", feature,
             program_invocation_short_name, reason);
    void (*warn)(const char *) = find("prof_private_warn");
    if (warn)
        warn(message);
}

void prof_recorder_connect(const char *feature)
{
    int saved_errno = errno;
    const ProfPreloadApi *(*get_api)(void) = find(PROF_PRELOAD_API_SYMBOL);
    if (get_api) {
        note_pid();
        pthread_atfork(NULL, NULL, note_pid);
        prof_publish(prof_connected_recorder, get_api());
    } else {
        prof_recorder_warn(feature, "it is linked with another release of libprof");
    }
    errno = saved_errno;
}

bool prof_recorder_join(const void *caller)
{
    const ProfPreloadApi *recorder = prof_recorder();
    return recorder && (recorder->has_run() || getpid() == own_pid) && recorder->join(caller);
}

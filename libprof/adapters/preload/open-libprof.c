#include "adapters/preload/open-libprof.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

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

void *prof_find_in_libprof(const char *name)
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
    void (*warn)(const char *) = prof_find_in_libprof("prof_private_warn");
    if (warn)
        warn(message);
}

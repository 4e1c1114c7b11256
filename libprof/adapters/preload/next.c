#include "adapters/preload/next.h"

#include "adapters/preload/recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

/* Before glibc 2.36, RTLD_NEXT may give the oldest version of a function, and on x86-64 those of
 * condition variables have another layout. */
static void *prefer_current_version(const char *name, void *function)
{
#ifdef __x86_64__
    if ((strcmp(name, "pthread_cond_wait") == 0 || strcmp(name, "pthread_cond_timedwait") == 0) &&
        function == dlvsym(RTLD_NEXT, name, "GLIBC_2.2.5"))
        return dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
#else
    (void)name;
#endif
    return function;
}

void *prof_next_find(const char *name, void **cache)
{
    /* Volatile, since dlsym() is declared as never calling back. */
    static PROF_THREAD_LOCAL void **volatile being_found;
    void **outer = being_found;
    if (outer == cache)
        return NULL;
    int saved_errno = errno;
    being_found = cache;
    void *function = prefer_current_version(name, dlsym(RTLD_NEXT, name));
    being_found = outer;
    prof_store(*cache, function);
    errno = saved_errno;
    return function;
}

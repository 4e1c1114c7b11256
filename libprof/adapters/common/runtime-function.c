#include "adapters/common/runtime-function.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>

bool prof_is_in_adapter(const void *function)
{
    static char own_data;
    Dl_info own, other;
    return dladdr(&own_data, &own) && dladdr(function, &other) && own.dli_fbase == other.dli_fbase;
}

void *prof_library_function(const char *path, const char *name)
{
    void *library = *path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *function = library ? dlsym(library, name) : NULL;
    if (library)
        dlclose(library);
    return function && !prof_is_in_adapter(function) ? function : NULL;
}

typedef struct {
    unsigned to_skip;
    char path[PATH_MAX];
} Search;

static int copy_path(struct dl_phdr_info *module, size_t size, void *data)
{
    (void)size;
    Search *search = data;
    return search->to_skip-- == 0 &&
           snprintf(search->path, sizeof search->path, "%s", module->dlpi_name) >= 0;
}

/* A library cannot be opened while the list of them is being walked. */
static void *find_anywhere(const char *name)
{
    void *function = NULL;
    Search search;
    for (unsigned i = 0; !function && (search.to_skip = i, dl_iterate_phdr(copy_path, &search));
         i++)
        function = prof_library_function(search.path, name);
    return function;
}

void *prof_runtime_function(const char *name, const void *caller)
{
    int saved_errno = errno;
    Dl_info module;
    void *function = dlsym(RTLD_NEXT, name);
    if (!function && caller && dladdr(caller, &module))
        function = prof_library_function(module.dli_fname, name);
    /* After a tail call, the caller is not the one that needs the runtime. */
    if (!function)
        function = find_anywhere(name);
    if (function && dladdr(function, &module))
        dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    dlerror();
    errno = saved_errno;
    return function;
}

#include "core/launch/loaders.h"

#include "base/loader-check.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#define USUAL_VENDORS "/etc/OpenCL/vendors"

static const char *const loader_names[] = PROF_LOADER_NAMES;

char *prof_loader_find_linked(const ProfCommandLine *command)
{
    const char *name = command->arguments[0];
    g_autofree char *program = strchr(name, '/') ? g_canonicalize_filename(name, command->folder)
                                                 : g_find_program_in_path(name);
    g_autofree char *libraries = NULL;
    if (!program || !g_spawn_sync(command->folder, (char *[]){"ldd", program, NULL}, NULL,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                                  &libraries, NULL, NULL, NULL))
        return NULL;
    g_autoptr(GRegex) line =
        g_regex_new("\\tlibOpenCL\\.so\\S* => (.+) \\(0x", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *path =
        g_regex_match(line, libraries, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return path ? g_canonicalize_filename(path, command->folder) : NULL;
}

char *prof_loader_find_layerless_default(void)
{
    char *blind = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(loader_names) && !blind; i++) {
        void *library = dlopen(loader_names[i], RTLD_LAZY);
        struct link_map *map;
        if (!library)
            continue;
        if (dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && prof_loader_ignores_layers(map->l_name))
            blind = g_strdup(map->l_name);
        dlclose(library);
    }
    return blind;
}

/* There is no call to ask a loader, but its folder is among its strings. conda writes its own
 * prefix there on installing. */
static char *find_built_in_vendors(const char *bytes, size_t size)
{
    static const char ending[] = "/OpenCL/vendors";
    const char *end = bytes + size;
    for (const char *at = bytes; (at = memmem(at, (size_t)(end - at), ending, strlen(ending)));
         at++) {
        const char *start = at, *after = at + strlen(ending);
        while (start > bytes && start[-1])
            start--;
        after += after < end && *after == '/';
        if (*start == '/' && after < end && !*after)
            return g_canonicalize_filename(start, NULL);
    }
    return g_strdup(USUAL_VENDORS);
}

char *prof_loader_dup_vendors(const char *loader, GStrv environment)
{
    static const char ocl_icd_variable[] = "OPENCL_VENDOR_PATH";
    const char *chosen = g_environ_getenv(environment, "OCL_ICD_VENDORS");
    if (chosen && *chosen)
        return g_strdup(chosen);
    g_autofree char *bytes = NULL;
    size_t size;
    if (!g_file_get_contents(loader, &bytes, &size, NULL))
        return g_strdup(USUAL_VENDORS);
    chosen = g_environ_getenv(environment, ocl_icd_variable);
    if (chosen && *chosen && memmem(bytes, size, ocl_icd_variable, strlen(ocl_icd_variable)))
        return g_strdup(chosen);
    return find_built_in_vendors(bytes, size);
}

char *prof_loader_find_capable(const char *vendors, GStrv environment)
{
    void *self = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size;
    if (dlinfo(self, RTLD_DI_SERINFOSIZE, &size) != 0)
        return NULL;
    g_autofree Dl_serinfo *search = g_malloc(size.dls_size);
    *search = size;
    if (dlinfo(self, RTLD_DI_SERINFO, search) != 0)
        return NULL;
    g_autofree char *first = NULL;
    const Dl_serpath *folders = search->dls_serpath;
    for (unsigned i = 0; i < search->dls_cnt; i++) {
        g_autofree char *file = g_build_filename(folders[i].dls_name, loader_names[0], NULL);
        g_autofree char *path = g_canonicalize_filename(file, NULL);
        /* LD_PRELOAD cannot hold a space. */
        if (access(path, R_OK) != 0 || strchr(path, ' ') || prof_loader_ignores_layers(path))
            continue;
        g_autofree char *its_vendors = vendors ? prof_loader_dup_vendors(path, environment) : NULL;
        if (g_strcmp0(its_vendors, vendors) == 0)
            return g_steal_pointer(&path);
        if (!first)
            first = g_steal_pointer(&path);
    }
    return g_steal_pointer(&first);
}

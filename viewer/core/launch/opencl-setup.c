#include "core/launch/opencl-setup.h"

#include "base/loader-check.h"
#include "core/base/own-files.h"

#include <dlfcn.h>
#include <glib/gstdio.h>
#include <link.h>
#include <unistd.h>

#define LAYER_FILE "libprof-layer.so"

/* Programs are linked with the first, and open either. */
static const char *const loader_names[] = {"libOpenCL.so.1", "libOpenCL.so"};

static char *find_linked_loader(const ProfCommandLine *command)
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

/* Returns the loader that dlopen() finds, if it ignores layers. The command inherits this process's
 * environment, so its dlopen() finds the same one. */
static char *find_blind_default(void)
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

/* Searches LD_LIBRARY_PATH and the system's folders for a loader that supports layers. */
static char *find_capable_loader(void)
{
    void *self = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size;
    if (dlinfo(self, RTLD_DI_SERINFOSIZE, &size) != 0)
        return NULL;
    g_autofree Dl_serinfo *search = g_malloc(size.dls_size);
    *search = size;
    if (dlinfo(self, RTLD_DI_SERINFO, search) != 0)
        return NULL;
    const Dl_serpath *folders = search->dls_serpath;
    for (unsigned i = 0; i < search->dls_cnt; i++) {
        g_autofree char *file = g_build_filename(folders[i].dls_name, loader_names[0], NULL);
        g_autofree char *path = g_canonicalize_filename(file, NULL);
        /* LD_PRELOAD cannot hold a space. */
        if (access(path, R_OK) == 0 && !strchr(path, ' ') && !prof_loader_ignores_layers(path))
            return g_steal_pointer(&path);
    }
    return NULL;
}

typedef enum {
    FIRST,
    LAST
} ListEnd;

static void add_to_list(GStrv *environment, const char *variable, const char *entry, ListEnd end)
{
    const char *old = g_environ_getenv(*environment, variable);
    g_autofree char *list = !old || !*old  ? g_strdup(entry)
                            : end == FIRST ? g_strconcat(entry, ":", old, NULL)
                                           : g_strconcat(old, ":", entry, NULL);
    *environment = g_environ_setenv(*environment, variable, list, TRUE);
}

static void link_into(const char *folder, const char *name, const char *target)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GFile) link = g_file_new_for_path(path);
    g_file_make_symbolic_link(link, target, NULL, NULL);
}

static GPtrArray *list_driver_files(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (g_str_has_suffix(name, ".icd"))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    return paths;
}

/* ocl-icd does not read OCL_ICD_FILENAMES, so it is given a folder that lists those drivers too. */
static void keep_drivers(const char *folder, GStrv *environment)
{
    const char *listed = g_environ_getenv(*environment, "OCL_ICD_FILENAMES");
    if (!listed || !*listed)
        return;
    g_autoptr(GPtrArray) drivers = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) names = g_strsplit(listed, ":", -1);
    for (GStrv name = names; *name; name++)
        if (**name)
            g_ptr_array_add(drivers, g_strconcat(*name, "\n", NULL));
    const char *chosen = g_environ_getenv(*environment, "OCL_ICD_VENDORS");
    g_autoptr(GPtrArray) files =
        list_driver_files(chosen && *chosen ? chosen : "/etc/OpenCL/vendors");
    for (guint i = 0; i < files->len; i++) {
        char *driver;
        if (g_file_get_contents(files->pdata[i], &driver, NULL, NULL))
            g_ptr_array_add(drivers, driver);
    }

    /* The platforms come in the folder's own order, so the files are filled in once they exist. */
    for (guint i = 0; i < drivers->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/%u.icd", folder, i);
        g_file_set_contents(path, "", 0, NULL);
    }
    g_autoptr(GPtrArray) in_order = list_driver_files(folder);
    for (guint i = 0; i < MIN(in_order->len, drivers->len); i++)
        g_file_set_contents_full(in_order->pdata[i], drivers->pdata[i], -1,
                                 G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    *environment = g_environ_setenv(*environment, "OCL_ICD_VENDORS", folder, TRUE);
}

/* The preload wins over an rpath, and the links answer a dlopen() of either name. */
static void replace_loader(const char *loader, const char *folder, GStrv *environment)
{
    for (size_t i = 0; i < G_N_ELEMENTS(loader_names); i++)
        link_into(folder, loader_names[i], loader);
    add_to_list(environment, "LD_LIBRARY_PATH", folder, FIRST);
    add_to_list(environment, "LD_PRELOAD", loader, FIRST);
    keep_drivers(folder, environment);

    /* Otherwise AddressSanitizer refuses a preload, and ocl-icd changes the platforms' order. */
    add_to_list(environment, "ASAN_OPTIONS", "verify_asan_link_order=0", FIRST);
    *environment = g_environ_setenv(*environment, "OCL_ICD_PLATFORM_SORT", "none", FALSE);
}

void prof_opencl_setup_init(ProfOpenclSetup *setup, const ProfCommandLine *command,
                            const char *folder, GStrv *environment)
{
    *setup = (ProfOpenclSetup){
        .layer = prof_own_file_find(LAYER_FILE, LAYER_FROM_BINDIR, "libprof/opencl")};
    if (!setup->layer)
        return;

    g_autofree char *linked = find_linked_loader(command);
    setup->is_linked = linked != NULL;
    if (!linked)
        setup->layerless_loader = find_blind_default();
    else if (prof_loader_ignores_layers(linked))
        setup->layerless_loader = g_steal_pointer(&linked);
    setup->capable_loader = find_capable_loader();
    if (setup->layerless_loader && setup->capable_loader)
        replace_loader(setup->capable_loader, folder, environment);

    /* First, since ocl-icd cuts the variable short at its first colon for child processes. */
    add_to_list(environment, "OPENCL_LAYERS", setup->layer, FIRST);
    /* The layer is also listed as a driver with no platform, so that it can notice an unforeseen
     * loader that ignores layers. */
    add_to_list(environment, "OCL_ICD_FILENAMES", setup->layer, LAST);
}

void prof_opencl_setup_clear(ProfOpenclSetup *setup)
{
    g_free(setup->layer);
    g_free(setup->layerless_loader);
    g_free(setup->capable_loader);
}

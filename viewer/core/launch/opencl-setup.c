#include "core/launch/opencl-setup.h"

#include "base/loader-check.h"
#include "core/base/own-files.h"
#include "core/launch/loaders.h"

#define LAYER_FILE "libprof-layer.so"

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
static void merge_drivers(const char *listed, const char *vendors, const char *folder)
{
    g_autoptr(GPtrArray) drivers = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) names = g_strsplit(listed, ":", -1);
    for (GStrv name = names; *name; name++)
        if (**name)
            g_ptr_array_add(drivers, g_strconcat(*name, "\n", NULL));
    g_autoptr(GPtrArray) files = list_driver_files(vendors);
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
}

/* Has `loader` find the drivers of one that reads `vendors`. OCL_ICD_VENDORS is set only where that
 * takes it, since a program may choose its driver only if the variable is unset. */
static void keep_drivers(const char *loader, const char *vendors, const char *folder,
                         GStrv *environment)
{
    const char *listed = g_environ_getenv(*environment, "OCL_ICD_FILENAMES");
    g_autofree char *its_vendors = prof_loader_dup_vendors(loader, *environment);
    if (listed && *listed) {
        merge_drivers(listed, vendors, folder);
        *environment = g_environ_setenv(*environment, "OCL_ICD_VENDORS", folder, TRUE);
    } else if (!g_str_equal(its_vendors, vendors)) {
        *environment = g_environ_setenv(*environment, "OCL_ICD_VENDORS", vendors, TRUE);
    }
}

/* The preload wins over an rpath, and the links answer a dlopen() of either name. */
static void replace_loader(const char *loader, const char *vendors, const char *folder,
                           GStrv *environment)
{
    static const char *const loader_names[] = PROF_LOADER_NAMES;
    for (size_t i = 0; i < G_N_ELEMENTS(loader_names); i++)
        link_into(folder, loader_names[i], loader);
    add_to_list(environment, "LD_LIBRARY_PATH", folder, FIRST);
    add_to_list(environment, "LD_PRELOAD", loader, FIRST);
    keep_drivers(loader, vendors, folder, environment);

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

    g_autofree char *linked = prof_loader_find_linked(command);
    setup->is_linked = linked != NULL;
    if (!linked)
        setup->layerless_loader = prof_loader_find_layerless_default();
    else if (prof_loader_ignores_layers(linked))
        setup->layerless_loader = g_steal_pointer(&linked);
    g_autofree char *vendors = setup->layerless_loader
                                   ? prof_loader_dup_vendors(setup->layerless_loader, *environment)
                                   : NULL;
    setup->capable_loader = prof_loader_find_capable(vendors, *environment);
    if (setup->layerless_loader && setup->capable_loader)
        replace_loader(setup->capable_loader, vendors, folder, environment);

    /* First, since ocl-icd cuts the variable short at its first colon for child processes. */
    add_to_list(environment, "OPENCL_LAYERS", setup->layer, FIRST);
    /* As a driver with no platform, the layer can notice an unforeseen loader that ignores layers.
     * But an unset variable stays so, since a program may choose its driver only then. */
    if (g_environ_getenv(*environment, "OCL_ICD_FILENAMES"))
        add_to_list(environment, "OCL_ICD_FILENAMES", setup->layer, LAST);
}

void prof_opencl_setup_clear(ProfOpenclSetup *setup)
{
    g_free(setup->layer);
    g_free(setup->layerless_loader);
    g_free(setup->capable_loader);
}

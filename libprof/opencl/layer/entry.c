/* What a loader calls: the cl_loader_layers interface, in both its versions. */
#include "base/loader-check.h"
#include "opencl/collector.h"
#include "opencl/events.h"
#include "opencl/layer/call-sites.h"
#include "opencl/layer/handle-table.h"
#include "opencl/layer/hooks.h"
#include "opencl/layer/queues.h"
#include "opencl/layer/variants.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* From cl_layer.h, whose older versions lack the last two functions. */
#define LAYER_API_VERSION 0x4240
#define LAYER_NAME 0x4241
PROF_EXPORT cl_int clGetLayerInfo(cl_uint what, size_t size, void *value, size_t *size_ret);
PROF_EXPORT cl_int clInitLayer(cl_uint slots, const cl_icd_dispatch *target, cl_uint *slots_ret,
                               const cl_icd_dispatch **table_ret);
PROF_EXPORT cl_int clInitLayerWithProperties(cl_uint slots, const cl_icd_dispatch *target,
                                             cl_uint *slots_ret, const cl_icd_dispatch **table_ret,
                                             const cl_ulong *properties);
PROF_EXPORT cl_int clDeinitLayer(void);

#define OUR_SLOTS (sizeof(cl_icd_dispatch) / sizeof(void *))

cl_icd_dispatch prof_driver;

cl_int clGetLayerInfo(cl_uint what, size_t size, void *value, size_t *size_ret)
{
    static const cl_uint version = 100;
    static const char name[] = "libprof";
    size_t needed = what == LAYER_NAME ? sizeof name : sizeof version;
    if ((what != LAYER_NAME && what != LAYER_API_VERSION) || (value && size < needed))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, what == LAYER_NAME ? (const void *)name : &version, needed);
    if (size_ret)
        *size_ret = needed;
    return CL_SUCCESS;
}

/* prof_cl_event(), in a program that is also under the layer. */
static void on_cl_event(void *event, const char *name)
{
    cl_command_queue handle;
    ProfQueueInfo queue;
    bool is_known = prof_event_ask_queue(event, &handle) && prof_queue_lookup(handle, &queue);
    if (!is_known || !prof_event_ask_type(event).call) {
        prof_event_record(event, name, is_known ? &queue : NULL);
    } else if (prof_private_start()) {
        ProfRef given = name ? prof_private_name(name) : 0;
        if (!prof_collector_name(event, given) && given)
            prof_private_count_loss(PROF_LOSS_CL_LATE_NAME, given);
    }
}

/* The path of the library that holds `address` (transfer none). Empty for the program itself. */
static const char *file_of(const void *address)
{
    Dl_info info;
    struct link_map *map = NULL;
    return dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP) && map ? map->l_name : "";
}

/* The polling thread calls through the loader, so the program's dlclose() must not unload that.
 * This also puts clDeinitLayer() after the exit handlers, which makes our exit handler safe under
 * either version of the interface. */
static void keep_loaded(const void *address)
{
    const char *file = file_of(address);
    if (*file)
        dlopen(file, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static cl_icd_dispatch table;
static const cl_icd_dispatch *first_target;
static size_t first_slots;

/* Runs once. A second loader shares the first one's dispatch table, which ends at the same
 * drivers. */
static void set_up(void)
{
    /* With PROF_OFF the table stays empty, and the loader leaves the layer out. */
    if (!prof_private_start())
        return;
    memcpy(&prof_driver, first_target, first_slots * sizeof(void *));
    prof_hook_other_commands(&table);
    prof_hook_builds(&table);
    prof_hook_extensions(&table);
    prof_hook_kernels(&table);
    prof_hook_memory(&table);
    prof_hook_programs(&table);
    prof_hook_progress(&table);
    prof_hook_queues(&table);
    prof_hook_transfers(&table);
    prof_hook_waits(&table);
    prof_hook_host_calls(&table);
    prof_handle_table_watch_forks();
    pthread_atfork(NULL, NULL, prof_variants_forget);
    prof_call_sites_set_up();
    prof_private_set_layer(on_cl_event);
}

static cl_int init(const void *loader, cl_uint slots, const cl_icd_dispatch *target,
                   cl_uint *slots_ret, const cl_icd_dispatch **table_ret)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!target || !slots_ret || !table_ret)
        return CL_INVALID_VALUE;
    keep_loaded(loader);
    *slots_ret = slots < OUR_SLOTS ? slots : OUR_SLOTS;
    *table_ret = &table;
    if (!first_target) {
        first_slots = *slots_ret;
        first_target = target;
    }
    pthread_once(&once, set_up);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint slots, const cl_icd_dispatch *target, cl_uint *slots_ret,
                   const cl_icd_dispatch **table_ret)
{
    return init(__builtin_return_address(0), slots, target, slots_ret, table_ret);
}

cl_int clInitLayerWithProperties(cl_uint slots, const cl_icd_dispatch *target, cl_uint *slots_ret,
                                 const cl_icd_dispatch **table_ret, const cl_ulong *properties)
{
    (void)properties;
    return init(__builtin_return_address(0), slots, target, slots_ret, table_ret);
}

cl_int clDeinitLayer(void)
{
    prof_collector_stop();
    return CL_SUCCESS;
}

/* Where OCL_ICD_FILENAMES is set, launchers add the layer to it. A loader asks each driver this,
 * and skips one that has no answer. So even one that ignores layers tells us that it is in use. */
PROF_EXPORT void *clGetExtensionFunctionAddress(const char *name)
{
    (void)name;
    const char *file = file_of(__builtin_return_address(0));
    char *loader = realpath(*file ? file : "/proc/self/exe", NULL);
    if (loader && prof_loader_ignores_layers(loader) && prof_private_start())
        prof_private_count_loss(PROF_LOSS_CL_LOADER, prof_private_name(loader));
    free(loader);
    return NULL;
}

/* The tool that KOKKOS_TOOLS_LIBS names. Regions, kernels, copies and fences are zones, sections
 * are spans, and an event is a span of no length. */
#include "adapters/common/adapter.h"
#include "adapters/common/host-check.h"
#include "adapters/common/open-spans.h"
#include "adapters/common/pushed-zones.h"
#include "adapters/kokkos/memory.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SECTIONS 4096

/* Kokkos finds them by name, so no header declares them. */
#define HOOK(name, ...)                               \
    PROF_INTERPOSED void kokkosp_##name(__VA_ARGS__); \
    void kokkosp_##name(__VA_ARGS__)

const char prof_adapter_name[] = "kokkos";

static const ProfAdapterApi *api; /* NULL if nothing is recorded */
static char *(*demangle)(const char *type, char *buffer, size_t *size, int *status);
static const char regions, copies; /* their addresses stand for two stacks */

/* It has more arguments, which are not needed. */
HOOK(init_library, void)
{
    api = prof_adapter_start_if_wanted() ? prof_adapter() : NULL;
    demangle = dlsym(RTLD_DEFAULT, "__cxa_demangle");
    dlerror();
}

/* A fence around each kernel would end its overlap with the host's work. */
HOOK(request_tool_settings, uint32_t count, bool *requires_fences)
{
    if (count > 0)
        *requires_fences = false;
}

/* The thread's outermost kernel, while it runs, and how many regions it began inside. */
static _Thread_local struct {
    uint64_t token;
    unsigned depth;
} running;
static _Thread_local unsigned region_depth;

HOOK(push_profile_region, const char *name)
{
    region_depth++;
    if (api)
        prof_push_zone(&regions, name);
}

HOOK(pop_profile_region, void)
{
    /* Kokkos does not report the end of a kernel that throws. */
    if (running.token && region_depth > 0 && running.depth == region_depth) {
        api->end(prof_exchange(running.token, 0));
        api->count_loss(PROF_LOSS_LEFT_OPEN, "a Kokkos kernel that threw");
    }
    region_depth -= region_depth > 0;
    if (api)
        prof_pop_zone(&regions, "Kokkos::Profiling::popRegion");
}

/* A kernel with no label comes as the mangled type of its functor or lambda. */
static uint64_t begin_kernel(const char *label)
{
    if (!api)
        return 0;
    bool may_be_type = label && strchr("123456789NZ", *label) && !strchr(label, ' ');
    char *type = may_be_type && demangle ? demangle(label, NULL, NULL, &(int){0}) : NULL;
    uint64_t token = api->begin(type ? type : label, NULL);
    free(type);
    if (!running.token)
        running = (typeof(running)){token, region_depth};
    return token;
}

#define TIMED_HOOKS(kind, begin)                                         \
    HOOK(begin_##kind, const char *label, uint32_t device, uint64_t *id) \
    {                                                                    \
        (void)label, (void)device;                                       \
        *id = (begin);                                                   \
    }                                                                    \
    HOOK(end_##kind, uint64_t id)                                        \
    {                                                                    \
        running.token = running.token == id ? 0 : running.token;         \
        if (api)                                                         \
            api->end(id);                                                \
    }

TIMED_HOOKS(parallel_for, begin_kernel(label))
TIMED_HOOKS(parallel_reduce, begin_kernel(label))
TIMED_HOOKS(parallel_scan, begin_kernel(label))
TIMED_HOOKS(fence, api ? api->begin("Kokkos::fence", NULL) : 0)

HOOK(begin_deep_copy, ProfKokkosSpace to, const char *to_label, const void *to_data,
     ProfKokkosSpace from, const char *from_label, const void *from_data, uint64_t bytes)
{
    (void)to_label, (void)to_data, (void)from_label, (void)from_data;
    if (!api)
        return;
    char name[2 * sizeof to + 32];
    snprintf(name, sizeof name, "Kokkos::deep_copy, %.64s to %.64s", from.name, to.name);
    if (prof_push_zone(&copies, name) >= 0)
        api->add_bytes(bytes);
}

HOOK(end_deep_copy, void)
{
    if (api)
        prof_pop_zone(&copies, "Kokkos::deep_copy");
}

HOOK(allocate_data, ProfKokkosSpace space, const char *label, const void *data, uint64_t bytes)
{
    (void)label, (void)data;
    if (api)
        prof_kokkos_count_memory(&space, (int64_t)bytes);
}

HOOK(deallocate_data, ProfKokkosSpace space, const char *label, const void *data, uint64_t bytes)
{
    (void)label, (void)data;
    if (api)
        prof_kokkos_count_memory(&space, -(int64_t)bytes);
}

HOOK(profile_event, const char *name)
{
    if (api)
        api->record(name, 0);
}

static struct {
    char *name; /* NULL if it is free */
    uint64_t span;
} sections[MAX_SECTIONS];

HOOK(create_profile_section, const char *name, uint32_t *id)
{
    char *copy = api ? strndup(name, PROF_MAX_NAME + 1) : NULL;
    for (*id = 0; *id < MAX_SECTIONS && copy; ++*id) {
        char *vacant = NULL;
        if (prof_swap_if(sections[*id].name, vacant, copy))
            return;
    }
    free(copy);
    *id = MAX_SECTIONS;
    if (api)
        api->count_loss(PROF_LOSS_MEMORY, NULL);
}

HOOK(start_profile_section, uint32_t id)
{
    if (api && id < MAX_SECTIONS && !sections[id].span)
        sections[id].span = prof_open_span(sections[id].name);
}

HOOK(stop_profile_section, uint32_t id)
{
    if (api && id < MAX_SECTIONS)
        prof_close_span(prof_exchange(sections[id].span, 0), sections[id].name);
}

HOOK(destroy_profile_section, uint32_t id)
{
    if (id >= MAX_SECTIONS)
        return;
    if (sections[id].span)
        kokkosp_stop_profile_section(id);
    free(prof_exchange(sections[id].name, NULL));
}

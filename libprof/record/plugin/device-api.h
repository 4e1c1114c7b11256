/* What libprof offers to a collector: the code that watches a device's commands until they finish.
 * libprof-opencl and the OpenCL layer each have one. */
#pragma once

#include "base/atomics.h"
#include "base/code-range.h"
#include "record/plugin/plugin-api.h"

/* How libprof calls a collector. All but `end` are (nullable). */
typedef struct ProfCollector {
    void (*collect)(void);       /* before each snapshot that the program itself takes */
    void (*end)(void);           /* as the run ends, when the driver may be gone */
    void (*end_iteration)(void); /* after each prof_iteration() */
    ProfCodeRange code;          /* its library's, whose locks and allocations are not the host's */
    struct ProfCollector *next;
} ProfCollector;

/* `collector` (transfer none) must last as long as the process. */
PROF_PRIVATE_API void prof_private_add_collector(ProfCollector *collector);

/* The next seven need a run: see prof_private_start(). */

/* How many resets there have been. */
PROF_PRIVATE_API uint32_t prof_private_generation(void);

/* How many iterations have ended. */
PROF_PRIVATE_API uint64_t prof_private_iteration(void);

/* Copies the name and description of a kernel's variant into the segment. 0 if there is no room. */
PROF_PRIVATE_API ProfRef prof_private_add_variant(const char *variant, const char *description);

/* As with prof_describe(), for a name from prof_private_name(). */
PROF_PRIVATE_API void prof_private_describe(ProfRef name, const char *description);
PROF_PRIVATE_API bool prof_private_is_described(ProfRef name);

/* Returns how many bytes of the segment are in use, and gives the most that can be. */
PROF_PRIVATE_API size_t prof_private_measure_memory(size_t *capacity);

/* Changes the count of commands that are enqueued but not recorded, and returns the new count. */
PROF_PRIVATE_API uint32_t prof_private_count_pending(int change);

/* For OpenCL alone. The layer and libprof-opencl do not link to each other, so they meet here. */

/* The layer takes over the work of prof_cl_event(), so that no command counts twice. */
typedef void (*ProfClEventFunc)(void *event, const char *name);

/* Called by the layer, once it has started the run. */
PROF_PRIVATE_API void prof_private_set_layer(ProfClEventFunc on_cl_event);

/* NULL if there is no layer. */
PROF_PRIVATE_API ProfClEventFunc prof_private_get_layer(void);

/* libprof-opencl tells the layer that it is loaded: only then can a program name its commands. */
PROF_PRIVATE_API void prof_private_expect_names(void);
PROF_PRIVATE_API bool prof_private_expects_names(void);

/* Not exported: how libprof itself calls every ProfCollector. */
void prof_plugins_collect(void);
void prof_plugins_end_iteration(void);
void prof_plugins_end_run(void);

extern __attribute__((visibility("hidden"))) ProfCollector *prof_collectors;

/* Whether the address is in the code of a collector's library. */
static inline bool prof_plugins_have_code(const void *address)
{
    for (const ProfCollector *each = prof_acquire(prof_collectors); each; each = each->next)
        if (prof_code_range_has(each->code, address))
            return true;
    return false;
}

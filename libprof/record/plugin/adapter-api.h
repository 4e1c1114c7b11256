/* What libprof offers to the adapters, which turn another library's calls into zones. They look it
 * up at run time, so that a host with another release of libprof still starts. */
#pragma once

#include "prof.h"
#include "record/plugin/plugin-api.h"

typedef struct {
    /* Both return the call's token, or 0 if there is nothing to end. `place` is (nullable). */
    uint64_t (*begin)(const char *name, ProfSite_ *place);
    uint64_t (*begin_under)(ProfSite_ *site, ProfPath path);

    /* Ends that call alone: zones that were begun inside it stay open, and that is a loss. It takes
     * 0, and the token of a call that is over. */
    void (*end)(uint64_t token);

    /* The innermost zone's call has moved this many bytes. */
    void (*add_bytes)(uint64_t bytes);

    void (*count_loss)(ProfLossCause cause, const char *name);

    /* As in prof.h. */
    ProfPath (*path)(void);
    ProfSpan (*span_begin)(const char *name);
    void (*span_end)(ProfSpan span);
    void (*record)(const char *name, uint64_t ns);
    void (*counter)(const char *name, double value);
    void (*thread_name)(const char *name);
} ProfAdapterApi;

/* Raise the number in both when the table changes. */
PROF_PRIVATE_API const ProfAdapterApi *prof_private_adapter_api_1(void);
#define PROF_ADAPTER_API_SYMBOL "prof_private_adapter_api_1"

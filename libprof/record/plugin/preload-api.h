/* What libprof offers to the preloaded libraries that count the host's allocations and lock waits.
 * They look it up at run time, so that a host with another release of libprof still starts. All of
 * it keeps errno. A `caller` is the return address of the host's call. */
#pragma once

#include "record/plugin/plugin-api.h"

/* Who released a lock. Zeroes if that is unknown. */
typedef struct {
    ProfRef thread_name, zone;
} ProfLockHolder;

/* Returns `memory`. */
typedef void *(*ProfJoinFunc)(void *memory, size_t bytes, const void *caller);

typedef struct {
    bool (*has_run)(void);

    /* Starts the run and gives the thread a track, if need be. False if nothing is to be recorded
     * for a call from `caller`: in a pause, or because the call is libprof's own. */
    bool (*join)(const void *caller);

    /* Counts it in the open zone or, if the thread has no track, passes it to `join`. It returns
     * `memory`, so that malloc() can end with a jump here. */
    void *(*count_allocation)(void *memory, size_t bytes, const void *caller, ProfJoinFunc join);

    /* For a wait, after `join`. `now` is in ticks, as is `began`. */
    uint64_t (*now)(void);
    ProfLockHolder (*as_holder)(void); /* the calling thread, and its open zone */
    void (*count_wait)(uint64_t began, ProfLockHolder holder);

    /* Says that the process is about to call exec() or _exit(), or that this has failed. It is safe
     * in a signal handler, and in a child of vfork(). */
    void (*set_leaving)(bool is_leaving);
} ProfPreloadApi;

/* Raise the number in both when the table changes. */
PROF_PRIVATE_API const ProfPreloadApi *prof_private_preload_api_1(void);
#define PROF_PRELOAD_API_SYMBOL "prof_private_preload_api_1"

/* The process-wide flags that let zones take the hot path: the quick way to begin and end them.
 *
 * The kernel zeroes prof_hot_path in any child with memory of its own, which closes the hot path.
 * So a child cannot write to its parent's segment before our fork handler has run, or if that never
 * runs, as after _Fork() or clone(). */
#pragma once

#include "base/atomics.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__)
#define PROF_MAX_PAGE_SIZE 4096
#else
#define PROF_MAX_PAGE_SIZE 65536
#endif

/* Below this, ticks times the rate fits 64 bits and the result fits a short slot, for any counter
 * of 1 MHz or more. Longer zones can afford the slow path, which also refines the rate. */
#define PROF_SHORT_TICKS (UINT64_C(1) << 20)

/* A value of a thread's gate: it would be open, but for a pause. See thread.h for the others. */
#define PROF_GATE_PAUSED ((void *)-2)

typedef struct {
    _Alignas(PROF_MAX_PAGE_SIZE) uintptr_t begin_limit; /* a hot begin has its gate below this */
    uint64_t short_ticks;                               /* a hot end has its duration below this */
    const void *skipping_gate; /* PROF_GATE_PAUSED during a pause, and otherwise NULL */
    bool has_run;              /* this very process has started a run */
} ProfHotPath;

extern __attribute__((visibility("hidden"))) ProfHotPath prof_hot_path;

/* Opens the hot path to measure its overhead, before the run starts: only a thread that sets its
 * own gate can use it yet. Modes are ignored. */
void prof_hot_path_open_for_measuring(void);

/* Opens the hot path for every thread, once the overhead is measured. The run has then started. */
void prof_hot_path_open(void);
void prof_hot_path_close(void);

/* Either mode sends every begin down the slow path. A forked child keeps the modes. */
typedef enum {
    PROF_MODE_PAUSED = 1,
    PROF_MODE_INSTRUMENTS = 2,
} ProfMode;

extern __attribute__((visibility("hidden"))) unsigned prof_modes;

/* How often prof_pause() has been called. */
extern __attribute__((visibility("hidden"))) uint32_t prof_pause_count;

/* Returns whether the mode was on before. */
bool prof_mode_set(ProfMode mode, bool is_on);

static inline bool prof_mode_is_on(ProfMode mode)
{
    return prof_load(prof_modes) & mode;
}

static inline bool prof_is_paused(void)
{
    return prof_mode_is_on(PROF_MODE_PAUSED);
}

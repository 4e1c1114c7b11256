/* Records finished commands on their devices' tracks, for a collector. One caller at a time.
 *
 * A command that the program may still name is added as provisional. It shows at once under its
 * default name, and is later either settled (made final there) or renamed, with every figure kept
 * exact. */
#pragma once

#include "record/plugin/device-api.h"

#include <sys/queue.h>

typedef struct ProfDeviceTrack ProfDeviceTrack;

enum {
    PROF_VALUE_TIME,
    PROF_VALUE_QUEUE_WAIT,
    PROF_VALUE_BYTES,
    PROF_VALUE_COUNT
};

#define PROF_NO_VALUE UINT64_MAX

typedef struct ProfCommandRecord {
    TAILQ_ENTRY(ProfCommandRecord) link;
    ProfDeviceTrack *track;
    ProfKind kind;
    ProfRef zone; /* the host's zone in which it was enqueued */
    uint32_t queue_tag;
    ProfRef name, variant;
    ProfRef new_name;
    ProfRef site; /* from prof_private_add_site(), or 0 */
    ProfDirection direction;
    ProfRef series;      /* the node of its time, once it is recorded */
    uint32_t generation; /* in which it was enqueued; a later reset leaves it out */
    uint64_t iteration;  /* in which it was enqueued */
    uint64_t begin;      /* ticks */
    uint64_t values[PROF_VALUE_COUNT];
} ProfCommandRecord;

typedef TAILQ_HEAD(ProfCommandList, ProfCommandRecord) ProfCommandList;

/* Makes a track for a device. Returns (transfer none) (nullable): NULL if there is no room. */
PROF_PRIVATE_API ProfDeviceTrack *prof_private_add_device(const char *name);

/* Stores a call site's frames, once: see code-address.h. 0 if there is no room. */
PROF_PRIVATE_API ProfRef prof_private_add_site(const char *frames);

/* Adds `command` (transfer none) to the figures. A value that cannot be recorded is counted as a
 * loss, and becomes PROF_NO_VALUE. */
PROF_PRIVATE_API void prof_private_add_command(ProfCommandRecord *command, bool is_provisional);

/* Makes a provisional command final, under the name that it has. */
PROF_PRIVATE_API void prof_private_settle_command(const ProfCommandRecord *command);

/* Settles each of `renamed` under its `new_name`. `provisional` must hold all the other provisional
 * commands. */
PROF_PRIVATE_API void prof_private_rename_commands(ProfCommandList *renamed,
                                                   const ProfCommandList *provisional);

/* Adds one iteration's sum to a series, unless there has been a reset since `generation`. `began`
 * is when its earliest command did. */
PROF_PRIVATE_API void prof_private_add_iteration(const ProfDeviceTrack *device, ProfRef series,
                                                 uint32_t generation, uint64_t began, uint64_t ns);

/* Marks the series' sums per iteration as not exact. */
PROF_PRIVATE_API void prof_private_doubt_iterations(ProfRef series);

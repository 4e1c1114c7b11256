/* How libprof-opencl records through libprof. These symbols are private to one release. */
#pragma once

#include "segment/layout.h"

#define PROF_PRIVATE_API __attribute__((visibility("default")))

typedef struct ProfTrack ProfTrack;

/* What the enqueuing thread knows about a command. */
typedef struct {
    ProfRef zone;
    ProfRef name;
    uint64_t ticks;
} ProfCommandOrigin;

/* False if the command is not to be recorded; any loss has then been counted. The other calls
 * may only follow one that returned true. */
PROF_PRIVATE_API bool prof_private_note_origin(const char *name, ProfCommandOrigin *origin);

/* NULL if there is no room. */
PROF_PRIVATE_API ProfTrack *prof_private_add_device(const char *name);

/* One caller at a time for each device. A NULL device counts a loss. */
PROF_PRIVATE_API void prof_private_add_command(ProfTrack *device, const ProfCommandOrigin *origin,
                                               ProfKind kind, uint64_t queue_wait, uint64_t ns);

PROF_PRIVATE_API void prof_private_count_loss(ProfLossCause cause, const ProfCommandOrigin *origin);
PROF_PRIVATE_API void prof_private_warn(const char *message);

/* `collect` is called before each snapshot that the program itself takes. */
PROF_PRIVATE_API void prof_private_set_collector(void (*collect)(void));

void prof_devices_collect(void);

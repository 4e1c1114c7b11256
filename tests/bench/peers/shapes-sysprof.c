#include <sysprof-capture.h>
#include <unistd.h>

/* Sysprof drops marks that its small ring cannot take: at full speed, most of them. The wait for
 * the recorder takes next to no CPU time. */
#define MARKS_PER_WAIT 1024
#define WAIT_US 2000

typedef struct {
    const char *name;
    int64_t begin;
} Mark;

static inline void end_mark(const Mark *mark)
{
    sysprof_collector_mark(mark->begin, SYSPROF_CAPTURE_CURRENT_TIME - mark->begin, "bench",
                           mark->name, NULL);
    static unsigned count;
    if (++count % MARKS_PER_WAIT == 0)
        usleep(WAIT_US);
}

#define ZONE(name) UNTIL_BLOCK_ENDS(Mark, end_mark) = {name, SYSPROF_CAPTURE_CURRENT_TIME}
#define SHAPES profiled_shapes
#include "../shapes-of-zones.h"

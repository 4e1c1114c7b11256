/* A segment. */
#include "core/discovery/source-lookup.h"
#include "core/live/ring-drain.h"
#include "fuzz/fuzz.h"
#include "fuzz/uses.h"
#include "snapshot/read/read-segment.h"

#include <sys/mman.h>
#include <unistd.h>

static void use(ProfSegmentView *view)
{
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfRingDrain) drain =
        prof_ring_drain_new(history, 0, view, prof_segment_view_header(view)->start_unix_ns);
    prof_ring_drain_finish(drain);
    ProfSnapshot *snapshot = prof_snapshot_new();
    g_assert_cmpint(prof_snapshot_add_segment(snapshot, view), ==, 0);
    g_autoptr(ProfTimedSnapshot) timed = prof_timed_snapshot_new_whole(snapshot, TRUE, NULL);
    use_everywhere(timed, history, view->size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("segment", 0);
    g_assert_cmpint(write(fd, data, size), ==, size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    g_auto(ProfSegmentView) mapped;
    if (prof_segment_open(&mapped, path, NULL)) {
        /* ASan knows where a heap block ends, but not where a file does. */
        ProfSegmentView view = mapped;
        void *copy = NULL;
        g_assert_cmpint(posix_memalign(&copy, PROF_NODE_ALIGNMENT, mapped.size), ==, 0);
        view.base = memcpy(copy, data, mapped.size);
        use(&view);
        free(copy);
    }
    close(fd);
    return 0;
}

/* A .prof file, with all of its runs or only some. */
#include "core/formats/load.h"
#include "fuzz/fuzz.h"
#include "fuzz/uses.h"

#include <sys/mman.h>
#include <unistd.h>

static gboolean is_odd(const ProfRun *run, gconstpointer unused G_GNUC_UNUSED)
{
    return run->pid % 2 == 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || data[0] != 0x89)
        return 0;
    int fd = memfd_create("recording", 0);
    g_assert_cmpint(write(fd, data, size), ==, size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autoptr(ProfHistory) history = prof_history_new();
    ProfLoadOptions how = {
        .merges_runs = size % 7 == 0, .history = history, .wants = size % 2 ? is_odd : NULL};
    ProfSnapshot *snapshot = prof_load_one(path, &how, NULL);
    if (snapshot) {
        g_autoptr(ProfTimedSnapshot) timed = prof_timed_snapshot_new_saved(snapshot);
        use_everywhere(timed, history, size / 2);
    }
    close(fd);
    return 0;
}

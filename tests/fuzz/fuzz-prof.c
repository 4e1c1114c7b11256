/* A .prof file, alone or twice over. */
#include "core/load.h"
#include "fuzz/fuzz.h"
#include "fuzz/uses.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0 || data[0] != 0x89)
        return 0;
    int fd = memfd_create("recording", 0);
    g_assert_cmpint(write(fd, data, size), ==, size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autoptr(ProfHistory) history = prof_history_new();
    ProfSnapshot *snapshot =
        prof_load_sources(&(GPtrArray){(gpointer[]){path, path}, 1 + size % 2},
                          &(ProfLoading){.folds = size % 7 == 0, .history = history}, NULL);
    if (snapshot) {
        g_autoptr(ProfTake) take = prof_take_new_saved(snapshot);
        use_everywhere(take, history, size / 2);
    }
    close(fd);
    return 0;
}

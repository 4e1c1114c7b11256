#include "record/thread/hot-path.h"

#include <sys/mman.h>

ProfHotPath prof_hot_path;
unsigned prof_modes;
uint32_t prof_pause_count;

/* Sets the hot path's flags from the modes. Of two threads that race here, the one with stale modes
 * goes round again. */
static void apply_modes(void)
{
    unsigned modes;
    do {
        prof_fence_before_check();
        modes = prof_load(prof_modes);
        bool is_open = prof_load(prof_hot_path.short_ticks);
        prof_store(prof_hot_path.begin_limit, is_open && !modes ? INTPTR_MAX : 0);
        prof_store(prof_hot_path.skipping_gate,
                   is_open && modes & PROF_MODE_PAUSED ? PROF_GATE_PAUSED : NULL);
        prof_fence_before_check();
    } while (modes != prof_load(prof_modes));
}

void prof_hot_path_open_for_measuring(void)
{
    madvise(&prof_hot_path, sizeof prof_hot_path, MADV_WIPEONFORK);
    prof_store(prof_hot_path.short_ticks, PROF_SHORT_TICKS);
    prof_store(prof_hot_path.begin_limit, INTPTR_MAX);
}

void prof_hot_path_open(void)
{
    apply_modes();
    prof_publish(prof_hot_path.has_run, true);
}

void prof_hot_path_close(void)
{
    prof_store(prof_hot_path.has_run, false);
    prof_store(prof_hot_path.short_ticks, 0);
    prof_store(prof_hot_path.begin_limit, 0);
    prof_store(prof_hot_path.skipping_gate, NULL);
}

bool prof_mode_set(ProfMode mode, bool is_on)
{
    unsigned before = is_on ? prof_set_bits(prof_modes, mode) : prof_clear_bits(prof_modes, mode);
    if (((before & mode) != 0) != is_on)
        apply_modes();
    return before & mode;
}

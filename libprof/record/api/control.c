/* The public calls that act on the whole process: pause, resume, reset, the end of an iteration,
 * and adding and removing instruments. */
#include "prof.h"
#include "record/instruments/instrument-list.h"
#include "record/instruments/readings.h"
#include "record/plugin/device-api.h"
#include "record/run/run.h"
#include "record/store/clock.h"
#include "record/store/losses.h"
#include "record/store/names.h"
#include "record/tracks/catch-up.h"
#include "record/tracks/iterations.h"
#include "record/tracks/series.h"
#include "record/zones/gate.h"

#include <string.h>

static uint64_t iteration_began; /* ticks; 0 for the first */
static bool iteration_began_paused;

void prof_pause(void)
{
    prof_mode_set(PROF_MODE_PAUSED, true);
    prof_add(prof_pause_count, 1);
    if (prof_run_start())
        prof_store(prof_header()->is_paused, 1);
}

void prof_resume(void)
{
    bool was_paused = prof_mode_set(PROF_MODE_PAUSED, false);
    if (!was_paused || !prof_run_start())
        return;
    prof_store(prof_header()->is_paused, 0);
    /* So that a warm-up during a pause is no part of the first iteration after it. */
    if (prof_exchange(iteration_began_paused, false) || prof_load(prof_header()->iteration) == 0)
        prof_store(iteration_began, prof_clock_now());
}

static void restart_instruments(const ProfSegNode *innermost)
{
    ProfRef path[PROF_MAX_DEPTH];
    for (unsigned i = 0, depth = prof_zone_get_open(innermost, path); i < depth; i++)
        prof_instruments_begin(prof_at(path[i]));
}

void prof_reset(void)
{
    if (!prof_run_start())
        return;
    ProfSegHeader *header = prof_header();
    prof_losses_restart();
    prof_store(header->reset_ticks, prof_clock_now());
    prof_add_and_publish(header->generation, 1);
    prof_tracks_announce_change();

    if (prof_thread.track && prof_gate_enter(PROF_ENTER_ENDING)) {
        restart_instruments(prof_thread.zone);
        prof_gate_leave();
    }
}

static void record_iteration(uint64_t began, uint64_t now)
{
    ProfTrack *track = prof_thread.track;
    ProfSegNode *span = prof_track_child(track, prof_track_root(track), PROF_KIND_SPAN,
                                         prof_name_intern(PROF_ITERATION_SPAN));
    if (!span) {
        prof_count_loss(PROF_LOSS_MEMORY, 0);
        return;
    }
    prof_iterations_mark_inexact(span);
    prof_series_add_span(track, span, began ? began : prof_header()->start_ticks, now,
                         prof_clock_ns_since(began, now));
}

void prof_iteration(void)
{
    if (!prof_run_start())
        return;
    uint64_t now = prof_clock_now(), began = prof_exchange(iteration_began, now);
    prof_store(iteration_began_paused, prof_is_paused());
    prof_add(prof_header()->iteration, 1);
    prof_tracks_announce_change();

    if (prof_gate_enter_unless_paused()) {
        record_iteration(began, now);
        prof_gate_leave();
    }
    prof_plugins_end_iteration();
}

static bool is_usable(const char *metric, const char *unit)
{
    static const char *const taken[] = {"", PROF_METRIC_TIME, PROF_METRIC_ITERATION_TIME,
                                        PROF_METRIC_NOTED_TIME, PROF_METRIC_VALUE};
    if (!metric || prof_name_is_too_long(metric) || prof_name_is_too_long(unit))
        return false;
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++)
        if (strcmp(metric, taken[i]) == 0)
            return false;
    /* Device commands have these two metrics too, and a view has one unit for each metric. */
    if (strcmp(metric, PROF_METRIC_BYTES) == 0)
        return unit && strcmp(unit, "B") == 0;
    return strcmp(metric, PROF_METRIC_QUEUE_WAIT) != 0 || (unit && strcmp(unit, "ns") == 0);
}

int prof_instrument_add(const char *metric, const char *unit, uint64_t (*read)(void *), void *data)
{
    if (!is_usable(metric, unit))
        return -EINVAL;
    if (!prof_run_start())
        return prof_run_error();
    int saved_errno = errno;
    int result = read ? prof_instrument_list_add_custom(metric, unit, read, data)
                      : prof_instrument_list_add_built_in(metric);
    errno = saved_errno;
    return result;
}

int prof_instrument_remove(const char *metric)
{
    if (!metric)
        return -EINVAL;
    if (!prof_run_start())
        return prof_run_error();
    int saved_errno = errno;
    int result = prof_instrument_list_remove(metric);
    errno = saved_errno;
    return result;
}

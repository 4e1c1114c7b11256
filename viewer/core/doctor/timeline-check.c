#include "core/doctor/timeline-check.h"

#include "segment/ticks.h"
#include "snapshot/text/units.h"

/* For the error of the mapping, and because the layer sees a command finish a little later than the
 * probe may. */
#define TOLERANCE_NS 100000

typedef struct {
    ProfTimestamp begin, end;
} Placed;

static int compare_begins(gconstpointer a, gconstpointer b)
{
    ProfTimestamp first = ((const Placed *)a)->begin, second = ((const Placed *)b)->begin;
    return (first > second) - (first < second);
}

static void add_row(GArray *placed, const ProfHistory *history, const ProfRow *row,
                    const char *name)
{
    const ProfRowEvent *event;
    for (ProfCursor at = {.row = row}; (event = prof_cursor_event(&at)); prof_cursor_next(&at)) {
        const ProfSeries *series = history->series->pdata[event->series];
        /* A kernel's series is named after its variant, which begins with its function. */
        if (g_str_has_prefix(series->name, name))
            g_array_append_val(placed, ((Placed){prof_event_begin(row, event), event->end}));
    }
}

/* Returns (transfer full) (element-type Placed) the commands of that name, oldest first. */
static GArray *find_placed(const ProfHistory *history, const char *name)
{
    GArray *placed = g_array_new(FALSE, FALSE, sizeof(Placed));
    for (guint i = 0; i < history->lanes->len; i++) {
        const ProfLane *lane = history->lanes->pdata[i];
        for (guint j = 0; j < lane->rows->len; j++)
            if (((const ProfRow *)lane->rows->pdata[j])->kind == PROF_ROW_COMMANDS)
                add_row(placed, history, lane->rows->pdata[j], name);
    }
    g_array_sort(placed, compare_begins);
    return placed;
}

/* Fills `placed` in the order of the probe's commands. Returns how many it could not. */
static guint match_commands(const ProfProbeResults *results, ProfHistory *history, Placed *placed)
{
    PROF_LOCK_HISTORY(history);
    guint rounds = results->command_count / PROF_PROBE_TYPE_COUNT, missing = 0;
    for (ProfProbeType type = 0; type < PROF_PROBE_TYPE_COUNT; type++) {
        g_autoptr(GArray) found = find_placed(history, prof_probe_type_info(type).name);
        missing += rounds - MIN(found->len, rounds);
        for (guint i = 0; i < MIN(found->len, rounds); i++)
            placed[i * PROF_PROBE_TYPE_COUNT + type] = g_array_index(found, Placed, i);
    }
    return missing;
}

static ProfTimestamp timestamp_of(const ProfRun *run, ProfProbeMoment moment)
{
    uint64_t ticks = run->clock == PROF_CLOCK_COUNTER ? moment.counter : moment.ns;
    return (ProfTimestamp)prof_ns_between(run->start_ticks, ticks, run->tick_rate);
}

void prof_doctor_check_timeline(ProfCheckup *checkup, const ProfProbeResults *results,
                                const ProfRun *run, ProfHistory *history, uint64_t resolution_ns)
{
    g_autofree Placed *placed = g_new0(Placed, results->command_count);
    guint missing = match_commands(results, history, placed);
    if (missing > 0) {
        prof_checkup_add(checkup, PROF_CHECK_FAILED, "timeline", "it lacks %u of %u commands",
                         missing, results->command_count);
        return;
    }

    guint misplaced = 0, overlaps = 0;
    int64_t worst = 0, tolerance = TOLERANCE_NS + (int64_t)MIN(resolution_ns, PROF_NS_PER_SECOND);
    struct {
        uint64_t by_driver;
        ProfTimestamp placed;
    } last_ends[PROF_PROBE_QUEUES] = {0};
    for (guint i = 0; i < results->command_count; i++) {
        const ProfProbeCommand *command = &results->commands[i];
        int64_t outside = MAX(timestamp_of(run, command->before_call) - placed[i].begin,
                              placed[i].end - timestamp_of(run, command->seen_finished));
        misplaced += outside > tolerance;
        worst = MAX(worst, outside);
        unsigned queue = prof_probe_type_info(i % PROF_PROBE_TYPE_COUNT).queue;
        overlaps += command->start >= last_ends[queue].by_driver &&
                    placed[i].begin < last_ends[queue].placed - PROF_CLOCK_ROUNDING_NS;
        last_ends[queue].by_driver = command->end;
        last_ends[queue].placed = placed[i].end;
    }

    if (misplaced == 0 && overlaps == 0) {
        prof_checkup_add(
            checkup, PROF_CHECK_OK, "timeline",
            "each command lies between its enqueue and its wait, in the driver's order");
        return;
    }
    prof_checkup_add(checkup, PROF_CHECK_FAILED, "timeline",
                     "of %u commands, %u overlap where the driver says not, and %u are not between "
                     "their enqueue and their wait",
                     results->command_count, overlaps, misplaced);
    if (misplaced > 0)
        prof_checkup_add_detail(checkup, "the worst is %s outside",
                                prof_format_duration((double)worst).text);
}

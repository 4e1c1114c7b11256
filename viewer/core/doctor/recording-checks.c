#include "core/doctor/recording-checks.h"

#include "core/base/out-of-memory.h"
#include "core/discovery/source-lookup.h"
#include "core/doctor/stamp-checks.h"
#include "core/doctor/timeline-check.h"
#include "core/findings/launch-advice.h"
#include "core/formats/load.h"
#include "snapshot/analysis/merge.h"
#include "snapshot/analysis/tally-sums.h"
#include "snapshot/output/wording.h"
#include "snapshot/text/units.h"

#include <inttypes.h>

/* The probe uses one device. NULL if nothing ran on it. */
static const ProfNode *find_device(const ProfTree *tree)
{
    PROF_FOR_EACH_CHILD (root, tree->top)
        if (root->kind == PROF_KIND_DEVICE)
            return root;
    return NULL;
}

/* Never NULL. `metric` is NULL for time. */
static const ProfFigures *find_figures(const ProfNode *device, const char *name, const char *metric)
{
    static const ProfFigures none;
    const ProfFigures *found = NULL;
    PROF_FOR_EACH_CHILD (node, device)
        if (g_str_equal(node->name, name))
            found = metric ? prof_node_metric(node, metric) : node->figures;
    return found ? found : &none;
}

/* Fails the check of that name, with a line for each of `faults`, if there are any. */
static gboolean report_faults(ProfCheckup *checkup, const char *name, const GPtrArray *faults)
{
    for (guint i = 0; i < faults->len; i++) {
        if (i == 0)
            prof_checkup_add(checkup, PROF_CHECK_FAILED, name, "%s", (char *)faults->pdata[i]);
        else
            prof_checkup_add_detail(checkup, "%s", (char *)faults->pdata[i]);
    }
    return faults->len > 0;
}

static void compare(GPtrArray *faults, const char *name, const char *what, uint64_t recorded,
                    uint64_t expected)
{
    if (recorded != expected)
        g_ptr_array_add(faults, g_strdup_printf("%s: %s is %" PRIu64 ", and should be %" PRIu64,
                                                name, what, recorded, expected));
}

static void list_losses(GPtrArray *faults, const ProfSnapshot *snapshot)
{
    for (const ProfRun *run = snapshot->runs; run; run = run->next)
        for (const ProfLoss *loss = run->losses; loss < run->losses + run->loss_count; loss++)
            g_ptr_array_add(faults,
                            g_strdup_printf("%" PRIu64 " lost: %s%s%s", loss->count,
                                            prof_loss_cause_name(loss->cause),
                                            loss->name ? ": " : "", loss->name ? loss->name : ""));
}

static gboolean check_counts(ProfCheckup *checkup, const ProfProbeResults *results,
                             const ProfSnapshot *snapshot, const ProfNode *device)
{
    g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func(g_free);
    uint64_t rounds = results->command_count / PROF_PROBE_TYPE_COUNT;
    for (ProfProbeType type = 0; type < PROF_PROBE_TYPE_COUNT; type++) {
        ProfProbeTypeInfo info = prof_probe_type_info(type);
        uint64_t count = find_figures(device, info.name, NULL)->count;
        compare(faults, info.name, "the count", count, rounds);
        compare(faults, info.name, "the sum of bytes",
                (uint64_t)find_figures(device, info.name, PROF_METRIC_BYTES)->total,
                count * info.bytes);
    }
    compare(faults, "the kernel with no event", "the count",
            find_figures(device, PROF_PROBE_PLAIN_KERNEL, NULL)->count, PROF_PROBE_PLAIN_LAUNCHES);
    if (results->shows_profiling)
        g_ptr_array_add(faults, g_strdup("a queue shows profiling that it did not ask for"));
    list_losses(faults, snapshot);
    if (!report_faults(checkup, "counts", faults))
        prof_checkup_add(checkup, PROF_CHECK_OK, "counts",
                         "all %u commands and their bytes were recorded, %d of them with no event",
                         results->command_count + PROF_PROBE_PLAIN_LAUNCHES,
                         PROF_PROBE_PLAIN_LAUNCHES);
    return faults->len == 0;
}

typedef struct {
    uint64_t total, min, max, wait;
} Sums;

static Sums sum_events(const ProfProbeResults *results, ProfProbeType type)
{
    Sums sums = {.min = UINT64_MAX};
    for (guint i = type; i < results->command_count; i += PROF_PROBE_TYPE_COUNT) {
        const ProfProbeCommand *command = &results->commands[i];
        if (!prof_probe_command_is_timed(command))
            continue;
        uint64_t ns = command->end - command->start;
        sums.total += ns;
        sums.min = MIN(sums.min, ns);
        sums.max = MAX(sums.max, ns);
        if (command->queued > 0 && command->queued <= command->start)
            sums.wait += command->start - command->queued;
    }
    return sums;
}

static void check_times(ProfCheckup *checkup, const ProfProbeResults *results,
                        const ProfNode *device)
{
    g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func(g_free);
    uint64_t total = 0;
    for (ProfProbeType type = 0; type < PROF_PROBE_TYPE_COUNT; type++) {
        const char *name = prof_probe_type_info(type).name;
        const ProfFigures *time = find_figures(device, name, NULL);
        Sums sums = sum_events(results, type);
        total += sums.total;
        compare(faults, name, "the total in ns", (uint64_t)time->total, sums.total);
        compare(faults, name, "the wait in ns",
                (uint64_t)find_figures(device, name, PROF_METRIC_QUEUE_WAIT)->total, sums.wait);
        if (time->count > 0) {
            compare(faults, name, "the minimum in ns", time->min, sums.min);
            compare(faults, name, "the maximum in ns", time->max, sums.max);
        }
    }
    if (!report_faults(checkup, "times", faults))
        prof_checkup_add(checkup, PROF_CHECK_OK, "times",
                         "totals, extremes and waits equal the events' to the ns, %s in all",
                         prof_format_duration((double)total).text);
}

static int compare_starts(const void *a, const void *b)
{
    uint64_t first = ((const ProfProbeCommand *)a)->start,
             second = ((const ProfProbeCommand *)b)->start;
    return (first > second) - (first < second);
}

static uint64_t measure_union(const ProfProbeResults *results)
{
    g_autofree ProfProbeCommand *commands =
        g_memdup2(results->commands, results->command_count * sizeof *commands);
    uint64_t ns = 0, until = 0;
    if (commands)
        qsort(commands, results->command_count, sizeof *commands, compare_starts);
    for (guint i = 0; commands && i < results->command_count; i++) {
        if (prof_probe_command_is_timed(&commands[i]) && commands[i].end > until) {
            ns += commands[i].end - MAX(commands[i].start, until);
            until = commands[i].end;
        }
    }
    return ns;
}

static gboolean overlaps_on_a_queue(const ProfProbeResults *results)
{
    uint64_t ends[PROF_PROBE_QUEUES] = {0};
    for (guint i = 0; i < results->command_count; i++) {
        uint64_t *end = &ends[prof_probe_type_info(i % PROF_PROBE_TYPE_COUNT).queue];
        if (results->commands[i].start < *end)
            return TRUE;
        *end = results->commands[i].end;
    }
    return FALSE;
}

/* The launches with no event ran alone on one queue, so their total is their union, unless this
 * driver lets a queue's commands overlap. */
static void check_busy_time(ProfCheckup *checkup, const ProfProbeResults *results,
                            const ProfSnapshot *snapshot, const ProfNode *device)
{
    ProfTree *tallies = prof_abort_if_null(prof_merge_tallies(snapshot));
    ProfDeviceUsage usage =
        prof_device_usage(prof_tree_find(tallies, tallies->top, PROF_KIND_DEVICE, device->name));
    double least = (double)measure_union(results);
    double most = least + (double)find_figures(device, PROF_PROBE_PLAIN_KERNEL, NULL)->total;
    least = overlaps_on_a_queue(results) ? least : most;
    if (usage.busy < least || usage.busy > most)
        prof_checkup_add(checkup, PROF_CHECK_FAILED, "busy",
                         "it is %.0f ns, and should be from %.0f to %.0f", usage.busy, least, most);
    else
        prof_checkup_add(
            checkup, PROF_CHECK_OK, "busy", "%s of %s, which fits the union of the events",
            prof_format_duration(usage.busy).text, prof_format_duration(usage.span).text);
    prof_tree_unref(tallies);
}

static void report_nothing_recorded(ProfCheckup *checkup, const ProfLaunch *launch,
                                    const ProfSnapshot *snapshot)
{
    g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func(g_free);
    char *explanation = prof_launch_explain(launch, snapshot, TRUE);
    g_ptr_array_add(faults, explanation ? explanation : g_strdup("no command was recorded"));
    list_losses(faults, snapshot);
    report_faults(checkup, "counts", faults);
}

void prof_doctor_check_recording(ProfCheckup *checkup, const ProfProbeRun *run,
                                 uint64_t resolution_ns)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) paths = prof_run_keeper_finish(run->launch->keeper);
    g_autoptr(ProfHistory) history = prof_history_new();
    g_autoptr(ProfSnapshot) snapshot =
        prof_load_sources(paths, &(ProfLoadOptions){.history = history}, &error);
    if (!snapshot) {
        prof_checkup_add(checkup, PROF_CHECK_FAILED, "counts", "%s", error->message);
        return;
    }
    ProfTree *tree = prof_abort_if_null(prof_merge_by_path(snapshot, NULL));
    const ProfNode *device = find_device(tree);
    if (device) {
        gboolean has_all = check_counts(checkup, &run->results, snapshot, device);
        check_times(checkup, &run->results, device);
        if (has_all)
            check_busy_time(checkup, &run->results, snapshot, device);
        prof_doctor_check_timeline(checkup, &run->results, snapshot->runs, history, resolution_ns);
    } else {
        report_nothing_recorded(checkup, run->launch, snapshot);
    }
    prof_tree_unref(tree);
}

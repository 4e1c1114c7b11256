#include "core/doctor/stamp-checks.h"

#include "snapshot/text/units.h"

#include <inttypes.h>
#include <math.h>

/* What the layer's mapping of clocks follows. */
#define MAX_DRIFT_PPM 500

void prof_doctor_check_stamps(ProfCheckup *checkup, const ProfProbeResults *results)
{
    guint count = results->command_count;
    guint untimed = 0, unqueued = 0, odd_submits = 0, overlaps = 0;
    uint64_t last_ends[PROF_PROBE_QUEUES] = {0};
    const ProfProbeCommand *example = NULL;
    for (guint i = 0; i < count; i++) {
        const ProfProbeCommand *command = &results->commands[i];
        uint64_t *last_end = &last_ends[prof_probe_type_info(i % PROF_PROBE_TYPE_COUNT).queue];
        gboolean is_timed = prof_probe_command_is_timed(command);
        gboolean is_queued = command->queued > 0 && command->queued <= command->start;
        if (!example && (!is_timed || !is_queued))
            example = command;
        untimed += !is_timed;
        if (!is_timed)
            continue;
        unqueued += !is_queued;
        odd_submits += command->submitted < command->queued || command->submitted > command->start;
        overlaps += command->start < *last_end;
        *last_end = command->end;
    }

    if (example) {
        prof_checkup_add(checkup, PROF_CHECK_FAILED, "timestamps",
                         "of %u commands, %u have a bad START or END, and %u a bad QUEUED", count,
                         untimed, unqueued);
        prof_checkup_add_detail(
            checkup, "%s: QUEUED %" PRIu64 ", SUBMIT %" PRIu64 ", START %" PRIu64 ", END %" PRIu64,
            prof_probe_type_info((example - results->commands) % PROF_PROBE_TYPE_COUNT).name,
            example->queued, example->submitted, example->start, example->end);
    } else if (odd_submits > 0 || overlaps > 0) {
        prof_checkup_add(checkup, PROF_CHECK_NOTE, "timestamps",
                         "of %u commands, %u overlap the one before on an in-order queue, and %u "
                         "have SUBMIT out of order",
                         count, overlaps, odd_submits);
    } else {
        prof_checkup_add(checkup, PROF_CHECK_OK, "timestamps",
                         "QUEUED, SUBMIT, START and END are in order, and so is each queue");
    }
}

static double call_length(const ProfProbeCommand *command)
{
    return (double)(command->after_call.ns - command->before_call.ns);
}

/* QUEUED is stamped inside the enqueue, so the briefest one ties the two clocks best. */
static const ProfProbeCommand *find_briefest(const ProfProbeCommand *commands, guint count)
{
    const ProfProbeCommand *best = NULL;
    for (const ProfProbeCommand *each = commands; each < commands + count; each++)
        if (each->queued > 0 && (!best || call_length(each) < call_length(best)))
            best = each;
    return best;
}

void prof_doctor_check_drift(ProfCheckup *checkup, const ProfProbeResults *results,
                             uint64_t resolution_ns)
{
    guint quarter = results->command_count / 4;
    const ProfProbeCommand *first = find_briefest(results->commands, quarter);
    const ProfProbeCommand *last =
        find_briefest(results->commands + results->command_count - quarter, quarter);
    if (!first || !last) {
        prof_checkup_add(checkup, PROF_CHECK_FAILED, "drift", "there is no QUEUED to go by");
        return;
    }
    double host = (double)(last->before_call.ns - first->before_call.ns) +
                  (call_length(last) - call_length(first)) / 2;
    double device = (double)(int64_t)(last->queued - first->queued);
    double ppm = (device / host - 1) * 1e6;
    double doubt =
        ((call_length(first) + call_length(last)) / 2 + (double)resolution_ns) / host * 1e6;
    if (fabs(ppm) - doubt > MAX_DRIFT_PPM)
        prof_checkup_add(checkup, PROF_CHECK_FAILED, "drift",
                         "the device's clock went on by %s while the host's did by %s (%+.0f ppm)",
                         prof_format_duration(device).text, prof_format_duration(host).text, ppm);
    else
        prof_checkup_add(checkup, PROF_CHECK_OK, "drift", "%+ld ± %.0f ppm from the host's clock",
                         lround(ppm), ceil(doubt));
}

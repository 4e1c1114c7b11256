#include "snapshot/output/file-limits.h"

#include <string.h>

static ProfExcess find_excess_in_paths(const ProfNode *parent, int depth)
{
    ProfExcess excess = {0};
    for (const ProfNode *node = parent->first_child; node && !excess.kind;
         node = node->next_sibling) {
        int metrics = 0;
        for (const ProfMetric *each = prof_node_metrics(node); each; each = each->next)
            metrics++;
        if (metrics > PROF_MAX_METRICS)
            return (ProfExcess){PROF_EXCESS_METRICS, PROF_MAX_METRICS};
        if (node->kind == PROF_KIND_VARIANT)
            continue;
        /* A span or a command can lie inside the deepest zone. */
        if (depth > PROF_MAX_DEPTH + 1)
            return (ProfExcess){PROF_EXCESS_DEPTH, PROF_MAX_DEPTH + 1};
        if (strlen(node->name) >= PROF_TEXT_SIZE)
            return (ProfExcess){PROF_EXCESS_NAME, PROF_TEXT_SIZE - 1};
        excess = find_excess_in_paths(node, depth + 1);
    }
    return excess;
}

ProfExcess prof_snapshot_find_excess(const ProfSnapshot *snapshot)
{
    int runs = 0;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        if (++runs > PROF_MAX_RUNS)
            return (ProfExcess){PROF_EXCESS_RUNS, PROF_MAX_RUNS};
        if (run->loss_count > PROF_MAX_LOSSES)
            return (ProfExcess){PROF_EXCESS_LOSSES, PROF_MAX_LOSSES};
    }
    ProfExcess excess = {0};
    for (const ProfNode *track = snapshot->tracks->top->first_child; track && !excess.kind;
         track = track->next_sibling)
        excess = find_excess_in_paths(track, 1);
    return excess;
}

/* The nodes that a reader makes for `node` and what is inside it: those with rows, and those that
 * lead to them. */
static size_t count_paths_in_csv(const ProfNode *node)
{
    size_t count = 0;
    PROF_FOR_EACH_CHILD (child, node)
        count += count_paths_in_csv(child);
    return count + (count > 0 || prof_node_has_calls(node) || prof_node_metrics(node));
}

ProfExcess prof_csv_find_excess(const ProfSnapshot *snapshot, uint64_t bytes)
{
    if (bytes > (uint64_t)PROF_MAX_CSV_MIB << 20)
        return (ProfExcess){PROF_EXCESS_MIB, PROF_MAX_CSV_MIB};
    size_t paths = 0;
    PROF_FOR_EACH_CHILD (track, snapshot->tracks->top)
        paths += count_paths_in_csv(track);
    return paths > PROF_MAX_PATHS ? (ProfExcess){PROF_EXCESS_PATHS, PROF_MAX_PATHS}
                                  : prof_snapshot_find_excess(snapshot);
}

const char *prof_excess_unit(ProfExcessKind kind)
{
    static const char *const units[PROF_EXCESS_TIMELINE + 1] = {
        [PROF_EXCESS_MIB] = "MiB",
        [PROF_EXCESS_PATHS] = "paths",
        [PROF_EXCESS_RUNS] = "runs",
        [PROF_EXCESS_METRICS] = "metrics on one path",
        [PROF_EXCESS_LOSSES] = "rows of losses in one run",
        [PROF_EXCESS_DEPTH] = "names in one path",
        [PROF_EXCESS_NAME] = "bytes in one name",
    };
    return units[kind] ? units[kind] : "";
}

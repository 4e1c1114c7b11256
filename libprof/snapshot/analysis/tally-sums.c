#include "snapshot/analysis/tally-sums.h"

#include "snapshot/analysis/variant-labels.h"

#include <math.h>
#include <string.h>

ProfDeviceUsage prof_device_usage(const ProfNode *device)
{
    ProfDeviceUsage usage = {0};
    double ns[PROF_USAGE_MEMORY] = {0};
    unsigned found = 0;
    PROF_FOR_EACH_CHILD (node, device) {
        ProfUsage which =
            node->kind == PROF_KIND_USAGE ? prof_usage_named(node->name) : PROF_USAGE_COUNT;
        if (which == PROF_USAGE_MEMORY) {
            usage.memory = node->figures;
        } else if (which < PROF_USAGE_MEMORY) {
            ns[which] = (double)node->figures->total;
            usage.is_inexact |= node->figures->inexact;
            found++;
        }
    }
    /* A CSV file may have lost rows. */
    usage.has_commands = found == PROF_USAGE_MEMORY;
    usage.busy = ns[PROF_USAGE_BUSY];
    usage.span = fmax(ns[PROF_USAGE_SPAN], usage.busy);
    usage.idle = usage.span - usage.busy;
    usage.both = ns[PROF_USAGE_OVERLAP];
    usage.kernels = fmax(ns[PROF_USAGE_KERNELS] - usage.both, 0);
    usage.transfers = fmax(ns[PROF_USAGE_TRANSFERS] - usage.both, 0);
    usage.other = fmax(usage.busy - usage.kernels - usage.transfers - usage.both, 0);
    return usage;
}

bool prof_failure_is_query(const ProfNode *tally)
{
    return tally->kind == PROF_KIND_ERROR && strncmp(tally->name, "clGet", strlen("clGet")) == 0;
}

static bool comes_before(const ProfRanked *ranked, size_t place, const ProfNode *node,
                         const ProfFigures *figures)
{
    bool is_query = prof_failure_is_query(node);
    return is_query != prof_failure_is_query(ranked->top[place].node)
               ? !is_query
               : figures->total > ranked->top[place].figures->total;
}

static void offer(ProfRanked *ranked, const ProfNode *node, const ProfFigures *figures)
{
    if (!figures || figures->count == 0)
        return;
    ranked->offered++;
    ranked->calls += (double)figures->count;
    ranked->total += (double)figures->total;
    size_t at = ranked->count < PROF_MAX_RANKED ? ranked->count++ : PROF_MAX_RANKED;
    for (; at > 0 && comes_before(ranked, at - 1, node, figures); at--)
        if (at < PROF_MAX_RANKED)
            ranked->top[at] = ranked->top[at - 1];
    if (at < PROF_MAX_RANKED) {
        ranked->top[at].node = node;
        ranked->top[at].figures = figures;
    }
}

void prof_rank_tallies(ProfRanked *ranked, const ProfNode *root, ProfKind kind)
{
    *ranked = (ProfRanked){0};
    for (const ProfNode *node = root; node && node->root == root; node = prof_node_next(node))
        if (node->kind == kind)
            offer(ranked, node, node->figures);
}

void prof_rank_by_metric(ProfRanked *ranked, const ProfTree *by_path, const char *metric)
{
    *ranked = (ProfRanked){0};
    for (const ProfNode *node = by_path->top; node; node = prof_node_next(node))
        if (node->kind == PROF_KIND_ZONE)
            offer(ranked, node, prof_node_built_in_metric(node, metric));
}

ProfIdleCause prof_idle_cause(const ProfNode *tally, const char **command)
{
    *command = tally->parent == tally->root ? "?" : prof_node_title(tally->parent);
    if (strcmp(tally->name, PROF_IDLE_QUEUED) == 0)
        return PROF_IDLE_WHILE_QUEUED;
    return strcmp(tally->name, PROF_IDLE_OUTSIDE) == 0 ? PROF_IDLE_IN_OWN_CODE : PROF_IDLE_IN_ZONE;
}

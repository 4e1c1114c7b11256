#include "snapshot/model/tally.h"

#include "snapshot/text/variant-fields.h"

#include <string.h>

static const struct {
    const char *metric, *unit;
} measures[PROF_KIND_LAST + 1] = {
    [PROF_KIND_USAGE] = {NULL, "ns"},
    [PROF_KIND_IDLE] = {"idle_time", "ns"},
    [PROF_KIND_ERROR] = {"failures", "count"},
    [PROF_KIND_BUILD] = {"build_time", "ns"},
    [PROF_KIND_UNRELEASED] = {"unreleased", "B"},
    [PROF_KIND_SITE] = {"site_time", "ns"},
    [PROF_KIND_LINE] = {"line_time", "ns"},
    [PROF_KIND_FUNCTION] = {PROF_METRIC_SAMPLED_TIME, "ns"},
    [PROF_KIND_LOCK] = {"contention_time", "ns"},
    [PROF_KIND_HEAP] = {"allocated_outside", "B"},
    [PROF_KIND_GROWTH] = {"launches_between", "count"},
};

const char *prof_tally_kind_metric(ProfKind kind)
{
    return measures[kind].metric;
}

const char *prof_tally_metric(const ProfNode *tally)
{
    return tally->kind == PROF_KIND_USAGE ? tally->name : measures[tally->kind].metric;
}

const char *prof_tally_unit(const ProfNode *tally)
{
    return tally->kind == PROF_KIND_USAGE && prof_usage_named(tally->name) == PROF_USAGE_MEMORY
               ? "B"
               : measures[tally->kind].unit;
}

ProfUsage prof_usage_named(const char *name)
{
    ProfUsage usage = 0;
    while (usage < PROF_USAGE_COUNT && strcmp(name, prof_usage_name(usage)) != 0)
        usage++;
    return usage;
}

ProfFigures prof_usage_figures(ProfUsage usage, ProfSegUsage sums)
{
    ProfFigures figures = {
        .count = sums.count, .total = sums.total, .max = sums.total, .missing = PROF_MISSING_ANY};
    if (usage == PROF_USAGE_MEMORY) {
        figures.max = sums.peak;
        figures.missing &= ~PROF_MISSING_MAX;
        figures.open = sums.live;
        figures.open_calls = sums.live > 0;
    }
    return figures;
}

const char *prof_failure_error(const ProfNode *tally)
{
    /* A CSV file may have lost its paths. */
    if (tally->parent == tally->root)
        return prof_node_fields(tally).description ? prof_node_fields(tally).description : "";
    while (tally->parent != tally->root)
        tally = tally->parent;
    return tally->name;
}

const char *prof_failure_kernel(const ProfNode *tally)
{
    return tally->parent != tally->root && tally->parent->parent != tally->root
               ? prof_kernel_title(tally->parent->name, prof_node_fields(tally->parent).description)
               : NULL;
}

bool prof_track_has_call_tree(const ProfNode *root)
{
    PROF_FOR_EACH_CHILD (child, root)
        if (!prof_kind_is_tally(child->kind))
            return true;
    return !root->first_child;
}

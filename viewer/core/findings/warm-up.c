/* A first call dominates its series' total, or first builds dominate the run. */
#include "core/base/host-calls.h"
#include "core/findings/rule.h"
#include "snapshot/analysis/variant-labels.h"

#define LEAST_CALLS 5
#define LEAST_FACTOR 10
#define LEAST_SHARE 0.5

/* Every OpenCL program compiles for a few seconds when the driver has nothing cached. */
#define LEAST_COMPILING_NS 10e9

/* Only such calls can be expected to take about the same time. */
static gboolean has_like_calls(const ProfNode *node)
{
    if (node->kind == PROF_KIND_ZONE)
        return !prof_node_is_opencl_call(node) && !node->figures->is_instrumented;
    const ProfFigures *bytes = prof_node_bytes(node);
    if (node->kind == PROF_KIND_TRANSFER)
        return bytes && bytes->min == bytes->max;
    return node->kind == PROF_KIND_VARIANT ||
           (node->kind == PROF_KIND_KERNEL && !node->first_child);
}

static double judge(ProfRule *rule, const ProfNode *node, double inside)
{
    const ProfFigures *calls = node->figures;
    if (!calls->has_first || calls->count < LEAST_CALLS || !has_like_calls(node))
        return 0;
    double first = (double)calls->first, total = (double)calls->total;
    double others = (total - first) / (double)(calls->count - 1), excess = first - others;
    if (first < LEAST_SHARE * total || first < LEAST_FACTOR * others || inside >= excess / 2)
        return 0;
    const ProfNode *named = node->kind == PROF_KIND_VARIANT ? node->parent : node;
    gboolean matters = prof_rule_add(
        rule,
        (ProfDraft){
            .title = _("A first call takes most of the time"),
            .evidence = g_strdup_printf(
                _("The first call of %s took %s, which is %.0f%% of its total. The other %s took a "
                  "mean of %s."),
                prof_quote(prof_node_title(named)).text, PROF_TIME(first), 100 * first / total,
                PROF_COUNT(calls->count - 1), PROF_TIME(others)),
            .advice = g_strdup(_("Something is compiled, loaded or touched for the first time. Do "
                                 "that ahead of time, and judge the speed by the later calls.")),
            .node = node,
            .shown = PROF_EVIDENCE_AT_SLOWEST_CALL,
            .total = excess});
    return matters ? excess : 0;
}

static void judge_builds(ProfRule *rule)
{
    const ProfBuilds *builds = rule->of.builds;
    double time = builds->time - builds->repeated_time;
    if (time < LEAST_COMPILING_NS)
        return;
    const ProfNode *chief = NULL, *threads = rule->of.by_name->top->first_child;
    for (const ProfNode *zone = threads ? threads->first_child : NULL; zone;
         zone = zone->next_sibling)
        if (prof_host_call_of(zone->name) == PROF_HOST_CALL_COMPILES &&
            (!chief || zone->time > chief->time))
            chief = zone;
    const ProfNode *path = chief ? prof_rule_find_path(rule, NULL, chief->kind, chief->name) : NULL;
    double sharers = prof_rule_count_sharers(path);
    if (time / sharers < fmax(rule->wall, LEAST_COMPILING_NS))
        return;
    uint64_t count = builds->count - builds->repeats;
    prof_rule_add(
        rule,
        (ProfDraft){.title = _("Compiling takes most of the time"),
                    .evidence = g_strdup_printf(
                        g_dngettext(NULL, "%s first build took %s, and the rest of the run %s.",
                                    "%s first builds took %s, and the rest of the run %s.", count),
                        PROF_COUNT(count), PROF_TIME(time), PROF_TIME(rule->wall)),
                    .advice = g_strdup(_("If a second run is no quicker, save the binaries and "
                                         "load those, or build only the kernels that are used.")),
                    .node = path,
                    .shown = PROF_EVIDENCE_IN_BUILDS,
                    .total = time,
                    .sharers = sharers});
}

void prof_find_warm_up(ProfRule *rule)
{
    judge_builds(rule);
    prof_rule_judge_paths(rule, judge);
}

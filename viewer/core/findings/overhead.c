#include "core/findings/overhead.h"

#include "core/findings/rule.h"
#include "snapshot/analysis/overhead-share.h"

#define LEAST_SHARE 0.2

const char *prof_text_of_overhead(const ProfNode *node)
{
    switch (prof_overhead_judge(node)) {
    case PROF_OVERHEAD_TOO_SHORT:
        return _("Most calls are too short to time. Time a larger piece of work instead.");
    case PROF_OVERHEAD_FROM_INNER_ZONES:
        return _("Most of this time goes on timing the zones inside it. Remove the shortest.");
    default:
        return "";
    }
}

static const ProfNode *find_most_called(const ProfNode *threads)
{
    const ProfNode *most = NULL;
    PROF_FOR_EACH_CHILD (zone, threads)
        if (zone->kind == PROF_KIND_ZONE && (!most || zone->figures->count > most->figures->count))
            most = zone;
    return most;
}

void prof_find_overhead(ProfRule *rule)
{
    double overhead = 0, in_zones = 0;
    PROF_FOR_EACH_CHILD (root, rule->of.by_path->top) {
        in_zones += root->kind == PROF_KIND_THREAD ? (double)root->time : 0;
        PROF_FOR_EACH_CHILD (zone, root)
            overhead += fmin(prof_node_overhead(zone).own + prof_node_overhead(zone).inner,
                             (double)zone->time);
    }
    if (overhead < fmax(rule->least, LEAST_SHARE * in_zones))
        return;
    const ProfNode *zone = find_most_called(rule->of.by_name->top->first_child);
    if (!zone || zone->figures->count == 0)
        return;
    const ProfNode *path = prof_rule_find_path(rule, NULL, zone->kind, zone->name);
    prof_rule_add(
        rule,
        (ProfDraft){
            .title = _("Timing distorts the figures"),
            .evidence = g_strdup_printf(
                _("At least %s of the %s in zones is libprof’s own work. %s has the most calls: "
                  "%s, with a mean of %s."),
                PROF_TIME(overhead), PROF_TIME(in_zones), prof_quote(zone->name).text,
                PROF_COUNT(zone->figures->count), PROF_TIME(prof_figures_mean(zone->figures))),
            .advice = g_strdup(
                zone->figures->is_instrumented
                    ? _("Leave out the shortest functions: the text report ends with a value for "
                        "PROF_EXCLUDE. Or use samples, which cost far less.")
                    : _("Remove that zone and time the loop around it, or use samples to see "
                        "inside it.")),
            .node = path,
            .shown = PROF_EVIDENCE_IN_TREE,
            .total = overhead,
            .sharers = prof_rule_count_sharers(path)});
}

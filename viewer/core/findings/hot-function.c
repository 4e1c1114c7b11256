/* One sampled function has much of the time on processors. */
#include "core/base/out-of-memory.h"
#include "core/findings/rule.h"
#include "snapshot/analysis/hot-functions.h"

#define LEAST_SAMPLES 30
#define LEAST_SHARE 0.2

/* A row such as "(kernel)" is no function, and a zone named after one has said as much already. */
static gboolean is_news(const ProfHotFunction *hot)
{
    return hot->function->name[0] != '(' && g_strcmp0(hot->zone, hot->function->name) != 0;
}

static void judge(ProfRule *rule, const ProfHotFunction *hot, double whole)
{
    const ProfNode *function = hot->function, *caller = function->parent;
    g_autofree char *share = g_strdup_printf(
        _("%s ran for about %s, which is %.0f%% of the time on processors, by %s samples."),
        prof_quote(function->name).text, PROF_TIME(hot->self), 100 * hot->self / whole,
        PROF_COUNT(hot->samples));
    g_autoptr(GString) evidence = g_string_new(share);
    if (caller->kind == PROF_KIND_FUNCTION && caller->name[0] != '(' &&
        (double)function->self > hot->self / 2) {
        g_string_append_c(evidence, ' ');
        g_string_append_printf(evidence, _("It is mostly called from %s."),
                               prof_quote(caller->name).text);
    }
    if (hot->zone && hot->zone[0] != '(') {
        g_string_append_c(evidence, ' ');
        g_string_append_printf(evidence, _("Most of that time is in the zone %s."),
                               prof_quote(hot->zone).text);
    }
    prof_rule_add(
        rule, (ProfDraft){.title = _("One function takes much of the time"),
                          .evidence = g_strdup(evidence->str),
                          .advice = g_strdup(_("Call it less often, or make it faster. The "
                                               "viewer’s Source page shows its hottest lines.")),
                          .node = function,
                          .shown = PROF_EVIDENCE_IN_TREE,
                          .total = hot->self,
                          .sharers = prof_rule_count_sharers(function)});
}

void prof_find_hot_function(ProfRule *rule)
{
    if (prof_snapshot_sample_source(rule->of.snapshot) == PROF_SAMPLED_NEVER)
        return;
    ProfHotFunctions hot;
    prof_abort_if_false(prof_hot_functions_rank(&hot, rule->of.by_path->top, NULL, NULL));
    for (size_t i = 0; i < hot.count && hot.all[i].self >= LEAST_SHARE * hot.time; i++)
        if (hot.all[i].samples >= LEAST_SAMPLES && is_news(&hot.all[i]))
            judge(rule, &hot.all[i], hot.time);
    prof_hot_functions_clear(&hot);
}

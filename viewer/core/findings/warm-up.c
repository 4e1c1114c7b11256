/* A first call dominates its series' total, or first builds dominate the run. */
#include "core/base/host-calls.h"
#include "core/findings/like-calls.h"
#include "snapshot/analysis/variant-labels.h"

#define LEAST_FACTOR 10
#define LEAST_SHARE 0.5

/* Every OpenCL program compiles for a few seconds when the driver has nothing cached. */
#define LEAST_COMPILING_NS 10e9

static char *describe(const ProfNode *node, guint firsts, double first, double others)
{
    ProfQuoted name =
        prof_quote(prof_node_title(node->kind == PROF_KIND_VARIANT ? node->parent : node));
    double percent = 100 * first / (double)node->figures->total;
    ProfShortText later = prof_format_count(node->figures->count - firsts);
    if (firsts == 1)
        return g_strdup_printf(_("The first call of %s took %s, which is %.0f%% of its total. The "
                                 "other %s took a mean of %s."),
                               name.text, PROF_TIME(first), percent, later.text, PROF_TIME(others));
    return g_strdup_printf(_("The first calls of %s took %s together, which is %.0f%% of its "
                             "total. The other %s took a mean of %s."),
                           name.text, PROF_TIME(first), percent, later.text, PROF_TIME(others));
}

static double judge(ProfRule *rule, const ProfNode *node, double inside)
{
    const ProfFigures *calls = node->figures;
    if (!calls->has_first || calls->count < PROF_LEAST_WARM_CALLS ||
        calls->max < LEAST_FACTOR * calls->min || !prof_series_has_like_calls(node))
        return 0;
    g_autoptr(GArray) firsts = prof_series_list_firsts(rule, node);
    if (firsts->len == 0 || calls->count < (uint64_t)PROF_LEAST_WARM_CALLS * firsts->len)
        return 0;
    double first = 0, total = (double)calls->total, later = (double)(calls->count - firsts->len);
    for (guint i = 0; i < firsts->len; i++)
        first += (double)g_array_index(firsts, uint64_t, i);
    double others = (total - first) / later, excess = first - firsts->len * others;
    /* Calls that shrink step by step, as on the levels of a grid, have a low mean too. */
    double usual =
        calls->buckets ? (double)prof_figures_at_rank(calls, (uint64_t)ceil(0.9 * later)) : 0;
    if (first < LEAST_SHARE * total || first / firsts->len < LEAST_FACTOR * fmax(others, usual) ||
        inside >= excess / 2)
        return 0;
    gboolean matters = prof_rule_add(
        rule, (ProfDraft){.title = _("A first call takes most of the time"),
                          .evidence = describe(node, firsts->len, first, others),
                          .advice = g_strdup(
                              _("Something is compiled, loaded or touched for the first time. Do "
                                "that ahead of time, and judge the speed by the later calls.")),
                          .node = node,
                          .shown = PROF_EVIDENCE_AT_SLOWEST_CALL,
                          .total = excess,
                          .sharers = firsts->len});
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

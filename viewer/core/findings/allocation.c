/* A zone allocates so often that the allocator takes much of its time. */
#include "core/findings/rule.h"

/* Allocations are counted, not timed. One seldom takes less than this, with its release. */
#define ALLOCATION_NS 20

static void judge(ProfRule *rule, const ProfCulprit *row)
{
    const ProfTree *paths = rule->of.by_path;
    const ProfNode *zone = prof_rule_find_path(rule, row->thread, PROF_KIND_ZONE, row->zone),
                   *named = prof_rule_find_zone(rule, row->zone);
    const ProfNode *node =
        zone ? zone : prof_tree_find(paths, paths->top, PROF_KIND_THREAD, row->thread);
    double sharers = prof_rule_count_sharers(node);
    double whole = named ? (double)named->self : sharers * rule->wall;
    double time = fmin(row->count * ALLOCATION_NS, whole);
    g_autofree char *counted =
        zone && row->zone_calls > 1
            ? g_strdup_printf(_("%s made %s allocations, about %s in each call, of %s on average."),
                              prof_quote(row->zone).text, PROF_COUNT(row->count),
                              PROF_COUNT(ceil(row->count / row->zone_calls)),
                              prof_format_bytes(row->total / row->count).text)
            : g_strdup_printf(_("%s made %s allocations, of %s on average."),
                              prof_quote(zone ? row->zone : row->thread).text,
                              PROF_COUNT(row->count),
                              prof_format_bytes(row->total / row->count).text);
    g_autofree char *cost = g_strdup_printf(_("At a low estimate, they took %s of its %s."),
                                            PROF_TIME(time), PROF_TIME(whole));
    prof_rule_add(rule,
                  (ProfDraft){.title = _("Many allocations"),
                              .evidence = g_strjoin(" ", counted, cost, NULL),
                              .advice = g_strdup(_("Reserve room ahead, use buffers again, or "
                                                   "keep small objects on the stack.")),
                              .node = node,
                              .shown = PROF_EVIDENCE_IN_TREE,
                              .total = time,
                              .sharers = sharers,
                              .weight = whole});
}

void prof_find_allocation(ProfRule *rule)
{
    const ProfCulprits *all = rule->of.allocations;
    for (size_t i = 0; i < all->count; i++)
        if (all->rows[i].count * ALLOCATION_NS >= rule->least / 10)
            judge(rule, &all->rows[i]);
}

/* One thread or rank of a group holds the others up. */
#include "core/findings/like-calls.h"
#include "snapshot/model/thread-states.h"

#define LEAST_FACTOR 1.3

/* The slowest holds nothing up unless its work is this much of the run. */
#define LEAST_SHARE_OF_WALL 0.4

/* Those that wait longest are the quickest, so a wait's imbalance would blame the wrong one. */
static gboolean is_wait(const ProfNode *zone)
{
    ProfStateTimes times = prof_node_state_times(zone);
    return prof_series_is_wait(zone) || prof_state_share(&times, PROF_THREAD_BLOCKED) > 0.5;
}

static char *dup_without_digits(const char *name)
{
    GString *stem = g_string_new(NULL);
    for (; *name; name++)
        if (!g_ascii_isdigit(*name))
            g_string_append_c(stem, *name);
    return g_string_free(stem, FALSE);
}

/* Threads that are named for different jobs may use one zone without sharing any work. The main
 * thread often works along with a pool. */
static gboolean is_of_one_group(const ProfRule *rule, const ProfNode *zone)
{
    g_autofree char *group = NULL;
    for (const ProfNode *node = rule->of.by_path->top; (node = prof_node_next(node));) {
        const char *thread = node->root->name;
        if (node->kind != zone->kind || !g_str_equal(node->name, zone->name) ||
            g_str_equal(thread, "main") ||
            g_str_has_prefix(rule->of.snapshot->runs->program, thread))
            continue;
        g_autofree char *stem = dup_without_digits(thread);
        if (!group)
            group = g_steal_pointer(&stem);
        else if (!g_str_equal(group, stem))
            return FALSE;
    }
    return TRUE;
}

typedef struct {
    double max, mean;
} Spread;

static Spread spread_of(const ProfNode *zone, gboolean of_ranks)
{
    const ProfNodeDetails *details = prof_node_details(zone);
    if (of_ranks)
        return details->balance.slowest ? (Spread){details->balance.max, details->balance.mean}
                                        : (Spread){0};
    return details->threads.count > 1
               ? (Spread){details->threads.max, details->threads.sum / details->threads.count}
               : (Spread){0};
}

/* Of an outer zone and an inner one that are about as uneven, the inner says more. */
static const ProfNode *find_most_uneven(const ProfRule *rule, gboolean of_ranks)
{
    const ProfNode *threads = rule->of.by_name->top->first_child, *best = NULL;
    double best_excess = 0;
    for (const ProfNode *zone = threads ? threads->first_child : NULL; zone;
         zone = zone->next_sibling) {
        if (zone->kind != PROF_KIND_ZONE || (double)zone->time < LEAST_SHARE_OF_WALL * rule->wall)
            continue;
        Spread spread = spread_of(zone, of_ranks);
        double excess = spread.max - spread.mean;
        if (spread.max < LEAST_SHARE_OF_WALL * rule->wall || excess <= 0 ||
            spread.max < LEAST_FACTOR * spread.mean || is_wait(zone) ||
            (!of_ranks && !is_of_one_group(rule, zone)))
            continue;
        if (!best || excess > best_excess * (zone->self > best->self ? 0.8 : 1.25)) {
            best = zone;
            best_excess = excess;
        }
    }
    return best;
}

static void judge(ProfRule *rule, gboolean of_ranks)
{
    const ProfNode *zone = find_most_uneven(rule, of_ranks);
    if (!zone)
        return;
    const ProfNodeDetails *details = prof_node_details(zone);
    Spread spread = spread_of(zone, of_ranks);
    ProfQuoted name = prof_quote(zone->name);
    char *evidence =
        of_ranks
            ? g_strdup_printf(_("Rank %d spent %s in %s, against a mean of %s over all ranks."),
                              details->balance.slowest->rank, PROF_TIME(spread.max), name.text,
                              PROF_TIME(spread.mean))
            : g_strdup_printf(_("%s spent %s in %s, against a mean of %s over %s threads."),
                              prof_quote(details->threads.slowest).text, PROF_TIME(spread.max),
                              name.text, PROF_TIME(spread.mean),
                              PROF_COUNT(details->threads.count));
    prof_rule_add(rule, (ProfDraft){.title = of_ranks ? _("One rank holds the others up")
                                                      : _("One thread holds the others up"),
                                    .evidence = evidence,
                                    .advice = g_strdup(
                                        _("Divide the work by its cost, or cut it into smaller "
                                          "pieces that each takes when it is free.")),
                                    .node = prof_rule_find_path(rule, NULL, zone->kind, zone->name),
                                    .shown = PROF_EVIDENCE_ON_TIMELINE,
                                    .total = spread.max - spread.mean});
}

void prof_find_imbalance(ProfRule *rule)
{
    judge(rule, TRUE);
    judge(rule, FALSE);
}

/* One thread or rank of a group holds the others up. */
#include "core/findings/like-calls.h"
#include "snapshot/analysis/ranks.h"
#include "snapshot/model/thread-states.h"

#define LEAST_FACTOR 1.3

/* The slowest holds nothing up unless its work is this much of the run. */
#define LEAST_SHARE_OF_WALL 0.4

#define ADVICE                                                                                  \
    N_("Divide the work by its cost, or cut it into smaller pieces that each takes when it is " \
       "free.")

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

static gboolean judge(ProfRule *rule, gboolean of_ranks)
{
    const ProfNode *zone = find_most_uneven(rule, of_ranks);
    if (!zone)
        return FALSE;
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
    return prof_rule_add(
        rule, (ProfDraft){.title = of_ranks ? _("One rank holds the others up")
                                            : _("One thread holds the others up"),
                          .evidence = evidence,
                          .advice = g_strdup(_(ADVICE)),
                          .node = prof_rule_find_path(rule, NULL, zone->kind, zone->name),
                          .shown = PROF_EVIDENCE_ON_TIMELINE,
                          .total = spread.max - spread.mean});
}

/* The rank that spends the least time in MPI is the one that the others wait for. */
static void judge_mpi_waits(ProfRule *rule)
{
    ProfMpiTimes times = prof_ranks_mpi_times(rule->of.snapshot->ranks);
    const ProfNode *chief = NULL;
    for (const ProfNode *node = rule->of.by_name->top;
         times.quickest && (node = prof_node_next(node));)
        if (prof_node_is_mpi_exchange(node) && (!chief || node->time > chief->time))
            chief = node;
    if (!chief || times.mean < LEAST_FACTOR * times.least)
        return;
    prof_rule_add(rule,
                  (ProfDraft){.title = _("Ranks wait for the slowest"),
                              .evidence = g_strdup_printf(
                                  _("The ranks spent a mean of %s in MPI, most of all in %s. Rank "
                                    "%d spent only %s there, so the others waited for it."),
                                  PROF_TIME(times.mean), prof_quote(chief->name).text,
                                  times.quickest->rank, PROF_TIME(times.least)),
                              .advice = g_strdup(_(ADVICE)),
                              .node = prof_rule_find_path(rule, NULL, chief->kind, chief->name),
                              .shown = PROF_EVIDENCE_ON_TIMELINE,
                              .total = times.mean - times.least});
}

/* Every thread spends the same time in a parallel region, so only its waits show the imbalance. */
static void judge_barriers(ProfRule *rule)
{
    if (!prof_rule_find_zone(rule, PROF_OPENMP_BARRIER))
        return;
    g_autoptr(GHashTable) waits = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (const ProfNode *node = rule->of.by_path->top; (node = prof_node_next(node));) {
        const ProfNode *region =
            node->kind == PROF_KIND_ZONE && (g_str_equal(node->name, PROF_OPENMP_BARRIER) ||
                                             g_str_equal(node->name, PROF_OPENMP_REDUCTION))
                ? prof_rule_find_zone(rule, node->parent->name)
                : NULL;
        double *sum = region ? g_hash_table_lookup(waits, region) : NULL;
        if (region && !sum)
            g_hash_table_insert(waits, (gpointer)region, sum = g_new0(double, 1));
        if (sum)
            *sum += (double)node->self;
    }
    for (const ProfNode *region = rule->of.by_name->top; (region = prof_node_next(region));) {
        const double *sum = g_hash_table_lookup(waits, region);
        ProfThreadBalance threads = prof_node_details(region)->threads;
        if (!sum || threads.count < 2 || *sum < (1 - 1 / LEAST_FACTOR) * (double)region->time)
            continue;
        double mean = threads.sum / threads.count, share = *sum / fmax((double)region->time, 1);
        prof_rule_add(
            rule,
            (ProfDraft){.title = _("Threads wait at barriers"),
                        .evidence = g_strdup_printf(
                            _("In %s, each of %s threads waited at barriers for a mean of %s, "
                              "which is %.0f%% of its time there."),
                            prof_quote(region->name).text, PROF_COUNT(threads.count),
                            PROF_TIME(share * mean), 100 * share),
                        .advice = g_strdup(_("If the work is uneven, try schedule(dynamic). If it "
                                             "is brief, use fewer threads or larger regions.")),
                        .node = prof_rule_find_path(rule, NULL, region->kind, region->name),
                        .shown = PROF_EVIDENCE_ON_TIMELINE,
                        .total = share * mean});
    }
}

void prof_find_imbalance(ProfRule *rule)
{
    /* An uneven zone says more than the waits that it causes. */
    if (!judge(rule, TRUE))
        judge_mpi_waits(rule);
    if (!judge(rule, FALSE))
        judge_barriers(rule);
}

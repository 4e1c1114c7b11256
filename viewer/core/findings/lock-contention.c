/* Threads spend much of their time waiting for a lock. */
#include "core/findings/rule.h"

static char *dup_place(const char *thread, const char *zone)
{
    /* Translators: a zone, and a thread. */
    return g_str_equal(zone, PROF_OUTSIDE_ZONES)
               ? g_strdup_printf(_("the thread %s"), prof_quote(thread).text)
               : g_strdup_printf(_("%s on %s"), prof_quote(zone).text, prof_quote(thread).text);
}

static gboolean have_one_waiter(const ProfCulprit *a, const ProfCulprit *b)
{
    return g_str_equal(a->thread, b->thread) && g_str_equal(a->zone, b->zone);
}

/* `chief` is the first of its waiter's rows, and so has the holder that it waited longest for. */
static void judge_waiter(ProfRule *rule, const ProfCulprit *chief, double count, double total)
{
    g_autofree char *waiter = dup_place(chief->thread, chief->zone),
                    *holder = dup_place(chief->holder_thread, chief->holder_zone);
    g_autofree char *waits =
        g_strdup_printf(g_dngettext(NULL, "Waiting for a lock took %s in %s, %s time.",
                                    "Waiting for a lock took %s in %s, %s times.", (gulong)count),
                        PROF_TIME(total), waiter, PROF_COUNT(count));
    g_autofree char *held = g_str_equal(chief->holder_zone, PROF_LOCK_UNKNOWN)
                                ? NULL
                                : g_strdup_printf(_("For %.0f%% of that, it was held by %s."),
                                                  100 * chief->total / total, holder);
    const ProfTree *paths = rule->of.by_path;
    const ProfNode *node = prof_rule_find_path(rule, chief->thread, PROF_KIND_ZONE, chief->zone);
    node = node ? node : prof_tree_find(paths, paths->top, PROF_KIND_THREAD, chief->thread);
    /* Threads with no zones are in no call tree, but each can wait only for as long as the run. */
    double sharers = fmax(prof_rule_count_sharers(node), ceil(total / fmax(rule->wall, 1)));
    prof_rule_add(rule, (ProfDraft){.title = _("Threads wait for a lock"),
                                    .evidence = g_strjoin(" ", waits, held, NULL),
                                    .advice = g_strdup(_("Do less while holding it, or divide the "
                                                         "data among several locks.")),
                                    .node = node,
                                    .shown = PROF_EVIDENCE_IN_TREE,
                                    .total = total,
                                    .sharers = sharers});
}

void prof_find_lock_contention(ProfRule *rule)
{
    const ProfCulprit *rows = rule->of.lock_waits->rows, *end = rows + rule->of.lock_waits->count;
    for (const ProfCulprit *row = rows; row < end; row++) {
        double count = 0, total = 0;
        gboolean is_first = TRUE;
        for (const ProfCulprit *other = rows; other < end; other++) {
            if (!have_one_waiter(row, other))
                continue;
            is_first &= other >= row;
            count += other->count;
            total += other->total;
        }
        if (is_first && total >= rule->least)
            judge_waiter(rule, row, count, total);
    }
}

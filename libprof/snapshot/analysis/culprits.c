#include "snapshot/analysis/culprits.h"

#include "snapshot/analysis/merge.h"

#include <math.h>
#include <string.h>

/* Adds the figures to the row with the names of `key`. NULL if memory ran out. */
static ProfCulprit *add_to_row(ProfCulprits *culprits, ProfCulprit key, const ProfFigures *figures)
{
    const char *names[] = {key.zone, key.holder_thread, key.holder_zone};
    ProfNode *node =
        prof_tree_child(culprits->tree, culprits->tree->top, PROF_KIND_THREAD, key.thread);
    for (size_t i = 0; i < sizeof names / sizeof *names && names[i]; i++)
        node = prof_tree_child(culprits->tree, node, PROF_KIND_ZONE, names[i]);
    ProfCulprit *row = node ? prof_node_scratch(node, sizeof *row) : NULL;
    if (!row)
        return NULL;
    if (!row->zone)
        *row = key;
    if (!figures)
        return row;
    row->count += (double)figures->count;
    row->total += (double)figures->total;
    if (figures->missing & PROF_MISSING_MAX)
        row->max = NAN;
    else if ((double)figures->max > row->max)
        row->max = (double)figures->max;
    row->is_inexact |= figures->inexact;
    culprits->all_count += (double)figures->count;
    culprits->all_total += (double)figures->total;
    return row;
}

static double weight_of(const ProfCulprits *culprits, const ProfCulprit *row)
{
    double share = row->total / fmax(culprits->all_total, 1);
    return row->holder_zone ? share : fmax(share, row->count / culprits->all_count);
}

static void offer(ProfCulprits *culprits, const ProfCulprit *row)
{
    culprits->offered++;
    size_t at = culprits->count < PROF_MAX_CULPRITS ? culprits->count++ : PROF_MAX_CULPRITS;
    for (; at > 0 && weight_of(culprits, &culprits->rows[at - 1]) < weight_of(culprits, row); at--)
        if (at < PROF_MAX_CULPRITS)
            culprits->rows[at] = culprits->rows[at - 1];
    if (at < PROF_MAX_CULPRITS)
        culprits->rows[at] = *row;
}

static bool accepts(ProfCulpritFilter filter, const char *thread, const ProfNode *zone)
{
    if (zone && zone->kind != PROF_KIND_ZONE && strcmp(zone->name, PROF_OUTSIDE_ZONES) == 0)
        zone = NULL;
    return !filter.accepts || filter.accepts(thread, zone, filter.data);
}

static bool add_wait(ProfCulprits *culprits, const ProfNode *tally, const char *thread,
                     ProfCulpritFilter filter)
{
    if (tally->kind != PROF_KIND_LOCK || tally->figures->count == 0)
        return true;
    const ProfNode *holder = tally;
    while (holder->parent->kind == PROF_KIND_LOCK &&
           strcmp(holder->parent->name, PROF_LOCK_HELD_BY) != 0)
        holder = holder->parent;
    /* A CSV file may have lost its paths. */
    const ProfNode *waiter = holder->parent->parent;
    if (holder->parent->kind != PROF_KIND_LOCK || waiter->kind != PROF_KIND_LOCK)
        return true;
    ProfCulprit key = {.thread = thread,
                       .zone = waiter->name,
                       .holder_thread = holder->name,
                       .holder_zone = tally->name};
    return !accepts(filter, thread, waiter) || add_to_row(culprits, key, tally->figures);
}

/* A name's calls include those on paths that allocated nothing. */
static bool add_allocations(ProfCulprits *culprits, const ProfNode *node, const char *thread,
                            ProfCulpritFilter filter)
{
    bool is_zone = node->kind == PROF_KIND_ZONE;
    if ((!is_zone && node->kind != PROF_KIND_HEAP) || !accepts(filter, thread, node))
        return true;
    ProfCulprit *row = add_to_row(culprits, (ProfCulprit){.thread = thread, .zone = node->name},
                                  is_zone ? prof_node_built_in_metric(node, PROF_METRIC_ALLOCATED)
                                          : node->figures);
    if (row && is_zone)
        row->zone_calls += (double)node->figures->count + (double)node->figures->open_calls;
    return row != NULL;
}

typedef bool (*Add)(ProfCulprits *culprits, const ProfNode *node, const char *thread,
                    ProfCulpritFilter filter);

static bool collect(ProfCulprits *culprits, const ProfSnapshot *snapshot, ProfCulpritFilter filter,
                    Add add)
{
    bool names_programs = prof_merge_names_programs(snapshot, filter.has_threads_apart);
    culprits->tree = prof_tree_new(NULL);
    bool ok = culprits->tree != NULL;
    PROF_FOR_EACH_CHILD (track, snapshot->tracks->top) {
        const ProfNode *root = ok ? prof_merge_obtain_root(culprits->tree, track, names_programs,
                                                           filter.has_threads_apart)
                                  : NULL;
        ok = root != NULL;
        for (const ProfNode *node = track; ok && node && node->root == track;
             node = prof_node_next(node))
            ok = add(culprits, node, root->name, filter);
    }
    for (const ProfNode *node = ok ? prof_node_next(culprits->tree->top) : NULL; ok && node;
         node = prof_node_next(node)) {
        const ProfCulprit *row = prof_node_scratch((ProfNode *)node, sizeof *row);
        ok = row != NULL;
        if (row && row->count > 0)
            offer(culprits, row);
    }
    return ok;
}

static bool has_tally(const ProfSnapshot *snapshot, ProfKind kind)
{
    PROF_FOR_EACH_CHILD (track, snapshot->tracks->top)
        PROF_FOR_EACH_CHILD (child, track)
            if (child->kind == kind)
                return true;
    return false;
}

static bool has_metric(const ProfSnapshot *snapshot, const char *metric)
{
    const ProfNode *node = snapshot->tracks->top;
    while (node && !prof_node_built_in_metric(node, metric))
        node = prof_node_next(node);
    return node != NULL;
}

bool prof_culprits_of_locks(ProfCulprits *culprits, const ProfSnapshot *snapshot,
                            ProfCulpritFilter filter)
{
    memset(culprits, 0, sizeof *culprits);
    return !has_tally(snapshot, PROF_KIND_LOCK) || collect(culprits, snapshot, filter, add_wait);
}

bool prof_culprits_of_allocations(ProfCulprits *culprits, const ProfSnapshot *snapshot,
                                  ProfCulpritFilter filter)
{
    memset(culprits, 0, sizeof *culprits);
    return !(has_tally(snapshot, PROF_KIND_HEAP) || has_metric(snapshot, PROF_METRIC_ALLOCATED)) ||
           collect(culprits, snapshot, filter, add_allocations);
}

void prof_culprits_clear(ProfCulprits *culprits)
{
    prof_tree_unref(culprits->tree);
    culprits->tree = NULL;
}

#include "snapshot/analysis/hot-functions.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    ProfHotFunctions *hot;
    ProfTree *sums; /* by zone and then by function, with a ProfHotFunction as its scratch */
    ProfNodeFilter is_wanted;
    void *data;
} Ranker;

static uint64_t count_own_samples(const ProfNode *function)
{
    uint64_t own = function->figures->count;
    PROF_FOR_EACH_CHILD (child, function)
        own -= child->figures->count < own ? child->figures->count : own;
    return own;
}

static bool add_function(const Ranker *ranker, const ProfNode *function, const char *zone)
{
    uint64_t samples = count_own_samples(function);
    ranker->hot->time += (double)function->self;
    ranker->hot->samples += samples;
    if (ranker->is_wanted && !ranker->is_wanted(function, ranker->data))
        return true;
    ProfTree *sums = ranker->sums;
    ProfNode *group = prof_tree_child(sums, sums->top, zone ? PROF_KIND_ZONE : PROF_KIND_THREAD,
                                      zone ? zone : "");
    ProfNode *named = prof_tree_child(sums, group, PROF_KIND_FUNCTION, function->name);
    ProfHotFunction *sum = named ? prof_node_scratch(named, sizeof *sum) : NULL;
    if (!sum)
        return false;
    if (!sum->function || function->self > sum->function->self)
        sum->function = function;
    sum->zone = zone;
    sum->self += (double)function->self;
    sum->samples += samples;
    return true;
}

/* The zone that a function below `node` is in, given that of `node` itself. */
static const char *zone_below(const ProfNode *node, const char *zone)
{
    return node->kind == PROF_KIND_ZONE ||
                   (node->parent == node->root && strcmp(node->name, PROF_ZONE_UNKNOWN) == 0)
               ? node->name
               : zone;
}

static const char *zone_around(const ProfNode *node)
{
    return node->parent && node->parent->root ? zone_below(node->parent, zone_around(node->parent))
                                              : NULL;
}

static bool add_subtree(const Ranker *ranker, const ProfNode *node, const char *zone)
{
    if (node->kind == PROF_KIND_FUNCTION && node->self > 0 && !add_function(ranker, node, zone))
        return false;
    zone = zone_below(node, zone);
    PROF_FOR_EACH_CHILD (child, node)
        if (!add_subtree(ranker, child, zone))
            return false;
    return true;
}

static int compare_heat(const void *a, const void *b)
{
    const ProfHotFunction *first = a, *second = b;
    if (first->self != second->self)
        return first->self > second->self ? -1 : 1;
    return first->function->number < second->function->number ? -1 : 1;
}

static bool list_sums(ProfHotFunctions *hot, ProfTree *sums)
{
    if (!(hot->all = calloc(sums->node_count + 1, sizeof *hot->all)))
        return false;
    for (ProfNode *group = sums->top->first_child; group; group = group->next_sibling) {
        for (ProfNode *named = group->first_child; named; named = named->next_sibling) {
            const ProfHotFunction *sum = prof_node_scratch(named, sizeof *sum);
            if (!sum)
                return false;
            hot->all[hot->count++] = *sum;
        }
    }
    qsort(hot->all, hot->count, sizeof *hot->all, compare_heat);
    return true;
}

bool prof_hot_functions_rank(ProfHotFunctions *hot, const ProfNode *scope, ProfNodeFilter is_wanted,
                             void *data)
{
    *hot = (ProfHotFunctions){0};
    Ranker ranker = {hot, prof_tree_new(NULL), is_wanted, data};
    bool ok = ranker.sums && add_subtree(&ranker, scope, zone_around(scope)) &&
              list_sums(hot, ranker.sums);
    prof_tree_unref(ranker.sums);
    if (!ok)
        prof_hot_functions_clear(hot);
    return ok;
}

void prof_hot_functions_clear(ProfHotFunctions *hot)
{
    free(hot->all);
    *hot = (ProfHotFunctions){0};
}

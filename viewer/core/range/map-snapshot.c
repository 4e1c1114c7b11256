#include "core/range/map-snapshot.h"

#include "core/base/out-of-memory.h"

typedef struct {
    ProfTree *tree;
    GHashTable *runs; /* each one's copy */
    ProfDeriveFunc derive;
    void *user_data;
} Deriver;

/* A node on the way down. Its copy is made once something in it has calls. */
typedef struct Step {
    struct Step *outer;
    const ProfNode *node;
    ProfNode *copy;
} Step;

static ProfNode *make_copy(const Deriver *deriver, Step *step)
{
    if (step->copy)
        return step->copy;
    const ProfNode *node = step->node;
    ProfNode *copy = prof_expect_memory(
        prof_tree_append(deriver->tree, make_copy(deriver, step->outer), node->kind, node->name));
    copy->run = g_hash_table_lookup(deriver->runs, node->run);
    copy->track_name = g_strdup(node->track_name);
    copy->location = g_strdup(node->location);
    copy->description = g_strdup(node->description);
    return step->copy = copy;
}

static void derive_node(const Deriver *deriver, Step *step)
{
    const ProfNode *node = step->node;
    ProfNode calls = {.sources = node->sources, .source_count = node->source_count};
    deriver->derive(node, &calls, deriver->user_data);
    if (prof_node_has_calls(&calls))
        prof_expect_true(prof_node_absorb(make_copy(deriver, step), &calls));
    prof_figures_clear(&calls.figures);
    for (ProfMetric *metric = calls.metrics, *next; metric; metric = next) {
        next = metric->next;
        prof_figures_clear(&metric->figures);
        g_free(metric);
    }
}

static void derive_children(const Deriver *deriver, Step *parent)
{
    PROF_FOR_EACH_CHILD (node, parent->node) {
        Step step = {parent, node, NULL};
        if (prof_node_has_calls(node))
            derive_node(deriver, &step);
        derive_children(deriver, &step);
    }
}

ProfSnapshot *prof_derive_snapshot(const ProfSnapshot *whole, ProfDeriveFunc derive,
                                   void *user_data)
{
    ProfSnapshot *snapshot = prof_expect_memory(prof_snapshot_new());
    g_autoptr(GHashTable) runs = g_hash_table_new(NULL, NULL);
    ProfRun **link = &snapshot->runs;
    for (ProfRun *run = whole->runs; run; run = run->next, link = &(*link)->next)
        g_hash_table_insert(runs, run, *link = prof_expect_memory(prof_run_copy(run)));
    if (derive)
        derive_children(&(Deriver){snapshot->tracks, runs, derive, user_data},
                        &(Step){NULL, whole->tracks->top, snapshot->tracks->top});
    prof_node_add_up(snapshot->tracks->top);
    return snapshot;
}

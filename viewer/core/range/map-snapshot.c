#include "core/range/map-snapshot.h"

#include "core/base/out-of-memory.h"

typedef struct {
    ProfTree *tree;
    GHashTable *runs; /* each one's copy */
    ProfMapFunc map;
    void *user_data;
} Mapper;

/* A node on the way down. Its copy is made once something in it has calls. */
typedef struct Step {
    struct Step *outer;
    const ProfNode *node;
    ProfNode *copy;
} Step;

static ProfNode *make_copy(const Mapper *mapper, Step *step)
{
    if (step->copy)
        return step->copy;
    const ProfNode *node = step->node;
    ProfNode *copy = prof_abort_if_null(
        prof_tree_append(mapper->tree, make_copy(mapper, step->outer), node->kind, node->name));
    copy->run = g_hash_table_lookup(mapper->runs, node->run);
    copy->track_name = g_strdup(node->track_name);
    copy->location = g_strdup(node->location);
    copy->description = g_strdup(node->description);
    return step->copy = copy;
}

static void map_node(const Mapper *mapper, Step *step)
{
    const ProfNode *node = step->node;
    ProfNode calls = {.origins = node->origins, .origin_count = node->origin_count};
    mapper->map(node, &calls, mapper->user_data);
    if (prof_node_has_calls(&calls))
        prof_abort_if_false(prof_node_merge(make_copy(mapper, step), &calls));
    prof_figures_clear(&calls.figures);
    for (ProfMetric *metric = calls.metrics, *next; metric; metric = next) {
        next = metric->next;
        prof_figures_clear(&metric->figures);
        g_free(metric);
    }
}

static void map_children(const Mapper *mapper, Step *parent)
{
    PROF_FOR_EACH_CHILD (node, parent->node) {
        Step step = {parent, node, NULL};
        if (prof_node_has_calls(node))
            map_node(mapper, &step);
        map_children(mapper, &step);
    }
}

ProfSnapshot *prof_map_snapshot(const ProfSnapshot *whole, ProfMapFunc map, void *user_data)
{
    ProfSnapshot *snapshot = prof_abort_if_null(prof_snapshot_new());
    g_autoptr(GHashTable) runs = g_hash_table_new(NULL, NULL);
    ProfRun **link = &snapshot->runs;
    for (ProfRun *run = whole->runs; run; run = run->next, link = &(*link)->next)
        g_hash_table_insert(runs, run, *link = prof_abort_if_null(prof_run_copy(run)));
    if (map)
        map_children(&(Mapper){snapshot->tracks, runs, map, user_data},
                     &(Step){NULL, whole->tracks->top, snapshot->tracks->top});
    prof_node_add_up(snapshot->tracks->top);
    return snapshot;
}

#include "core/range/map-snapshot.h"

#include "core/base/out-of-memory.h"

typedef struct {
    ProfTree *tree;
    GHashTable *runs; /* from each run to its copy */
    ProfMapFunc map;
    void *user_data;
} Mapper;

/* A node on the path from the top to the current node. It is copied only once it, or a node below
 * it, turns out to have calls. */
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
    ProfNodeFields fields = prof_node_fields(node);
    if (node == node->root) {
        ProfTrackInfo track = prof_node_details(node)->track;
        track.run = g_hash_table_lookup(mapper->runs, track.run);
        prof_abort_if_false(prof_node_set_track(copy, track));
    }
    if (fields.location || fields.description)
        prof_abort_if_false(
            prof_node_merge_fields(copy, &(ProfNodeFields){.location = fields.location,
                                                           .description = fields.description}));
    return step->copy = copy;
}

static void map_node(const Mapper *mapper, Step *step)
{
    const ProfNode *node = step->node;
    ProfNodeFields whole = prof_node_fields(node);
    ProfNodeFields calls = {.origins = whole.origins, .origin_count = whole.origin_count};
    mapper->map(node, &calls, mapper->user_data);
    if (calls.figures.count > 0 || calls.figures.open_calls > 0 || calls.figures.self_shift != 0)
        prof_abort_if_false(prof_node_merge_fields(make_copy(mapper, step), &calls));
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
        if (prof_node_has_calls(node) || prof_node_fields(node).origin_count > 0)
            map_node(mapper, &step);
        map_children(mapper, &step);
    }
}

ProfSnapshot *prof_map_snapshot(const ProfSnapshot *whole, ProfMapFunc map, void *user_data)
{
    ProfSnapshot *snapshot =
        prof_abort_if_null(map ? prof_snapshot_new_like(whole) : prof_snapshot_new());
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

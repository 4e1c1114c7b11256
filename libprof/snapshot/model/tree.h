/* A forest of paths with their figures: a root for each track (a thread or a device), and below it
 * the paths in first-call order. A kernel's variants are its children. In a snapshot only the
 * variants have calls; in a merged tree the kernel also has their sum.
 *
 * A node holds only what every path needs. Its name is in a path table, which successive trees
 * share. Its figures, and whatever few nodes or few trees have, are in arrays indexed by its
 * number. A tree that is made from another shares that tree's figures wherever they are equal.
 *
 * Whatever allocates returns NULL or false when memory runs out, since this code also runs in the
 * profiled program. */
#pragma once

#include "snapshot/model/metric-kind.h"
#include "snapshot/model/path-table.h"
#include "snapshot/model/run.h"
#include "snapshot/model/sparse-array.h"

typedef struct ProfNode {
    /* Finished and open calls together, as used for shares and for widths on screen. A node with no
     * calls of its own, such as a root, has the time of its children. Spans and counters add
     * nothing to their parent's, and nor do functions to a zone's or a thread's. A thread's `self`
     * is what was sampled outside its zones. */
    ProfU128 time, self;

    const char *name;
    const ProfFigures *figures; /* never NULL; the first member of a ProfNodeData */
    struct ProfNode *parent, *first_child, *last_child, *next_sibling;
    struct ProfNode *root; /* its track; NULL for the top */
    uint32_t number;       /* in the path table */
    ProfKind kind : 8;
    bool owns_data : 1;
    bool is_partial : 1;   /* an instrument missed so many calls that `time` says little */
    bool lacks_items : 1;  /* in a tree by name: some of `time` is on paths with no items */
    bool is_collapsed : 1; /* in a tree of callers: it has children that were not worked out */
    uint16_t visits;       /* scratch, for the walk that builds the tree */
} ProfNode;

static_assert(sizeof(ProfNode) == 96, "a live view holds four of these for every path");

/* libprof's own cost in a zone's time, in ns: for the zone's calls, and for those inside them. */
typedef struct {
    double own, inner;
} ProfNodeOverhead;

/* How a node's time is spread over the ranks of a parallel job. */
typedef struct {
    const ProfRun *slowest; /* NULL if there is no such job */
    double max, mean;       /* of the ranks' totals */
} ProfBalance;

/* How a node's time is spread over the threads of one process that have it. */
typedef struct {
    const char *slowest; /* its label */
    double max, sum;
    uint32_t count;
} ProfThreadBalance;

/* What a snapshot knows of a track besides its label, such as "worker #2", which is its root's
 * name. */
typedef struct {
    const ProfRun *run;
    const char *group; /* tracks are merged by this name */
    uint32_t threads;  /* the most that were alive at once on it; 0 if unknown, and for a device */
} ProfTrackInfo;

/* How many threads, or devices, a root stands for, and their runs' wall times added up. */
typedef struct {
    uint32_t count;
    double wall; /* NaN if a file does not say */
} ProfCapacity;

/* Derived data that few nodes have. */
typedef struct {
    ProfU128 nested_cpu_time; /* the CPU time of recursive calls, which `time` leaves out */
    ProfBalance balance;      /* in a merged tree of time */

    ProfThreadBalance
        threads; /* likewise; of the process with the slowest thread, if there are several */
    ProfTrackInfo track;   /* of a snapshot's root */
    ProfCapacity capacity; /* of a merged root: see prof_track_capacity() */

    /* In a folded tree: how many of its calls were open at once, if it is part of a recursion. */
    uint16_t recursion_depth;

    /* Of a build, where runs were merged: how many made it, and are not counted on another track.
     */
    uint32_t builders;
} ProfNodeDetails;

/* See variant-labels.h. */
typedef struct {
    char *text; /* (nullable) */
    uint32_t settings_length;
    bool is_fastest;
} ProfVariantLabel;

typedef struct ProfTree {
    /* A nameless node whose children are the roots. It comes first, so that prof_node_tree() can
     * cast its address. */
    ProfNode top[1];
    size_t node_count;
    const char *metric, *unit; /* what the figures are of; a NULL metric is time */
    ProfMetricKind metric_kind;
    const struct ProfTree *ranks; /* (nullable) in a tree by path: the snapshot's `ranks` */

    uint32_t references;
    ProfPathTable *paths;
    struct ProfTree *source; /* (nullable) the tree whose figures this one may point to */
    uint32_t last_number, last_ordinal;
    size_t scratch_size;
    /* By the nodes' numbers. */
    ProfSparseArray nodes, data, overheads, details, baselines, labels, scratch;
} ProfTree;

#define PROF_FOR_EACH_CHILD(child, node) \
    for (const ProfNode *(child) = (node)->first_child; (child); (child) = (child)->next_sibling)

/* `paths` is (nullable): without it, the tree gets a path table of its own. */
ProfTree *prof_tree_new(ProfPathTable *paths);

/* Like prof_tree_new(), for a tree that will be made from the nodes of `source`. It keeps a
 * reference to `source`, which must not change any more. */
ProfTree *prof_tree_new_from(const ProfTree *source, ProfPathTable *paths);

ProfTree *prof_tree_ref(const ProfTree *tree);
void prof_tree_unref(ProfTree *tree);

/* These two return NULL if the tree has no such node. `parent` is (nullable). */
ProfNode *prof_tree_find(const ProfTree *tree, const ProfNode *parent, ProfKind kind,
                         const char *name);
ProfNode *prof_tree_find_number(const ProfTree *tree, uint32_t number);

/* Finds the child or appends it. NULL for a NULL parent. */
ProfNode *prof_tree_child(ProfTree *tree, ProfNode *parent, ProfKind kind, const char *name);

/* Always appends a new child, even if one of that name and kind exists. */
ProfNode *prof_tree_append(ProfTree *tree, ProfNode *parent, ProfKind kind, const char *name);

/* For a snapshot: appends the root of a track, whose `label` is unique in its run. It gets the same
 * number in each snapshot, whatever tracks the other runs have. */
ProfNode *prof_tree_add_track(ProfTree *tree, uint32_t run_number, ProfKind kind,
                              const char *label);

/* Removes the roots that come after `last_kept` (nullable), or all of them. */
void prof_tree_truncate(ProfTree *tree, ProfNode *last_kept);

/* The next node in depth-first order, or NULL. Start from the tree's top. */
const ProfNode *prof_node_next(const ProfNode *node);

static inline ProfTree *prof_node_tree(const ProfNode *node)
{
    return (ProfTree *)(node->root ? node->root->parent : node);
}

static inline bool prof_node_has_calls(const ProfNode *node)
{
    return node->figures->count > 0 || node->figures->open_calls > 0;
}

/* Getters for what was recorded. All are (transfer none). */

static inline const ProfNodeData *prof_node_data(const ProfNode *node)
{
    return (const ProfNodeData *)node->figures;
}

static inline ProfNodeFields prof_node_fields(const ProfNode *node)
{
    return prof_node_data_get_fields(prof_node_data(node));
}

/* The head of a list; NULL if the node has no metric but time. */
static inline const ProfMetric *prof_node_metrics(const ProfNode *node)
{
    return prof_node_data(node)->extras ? prof_node_data(node)->extras->metrics : NULL;
}

/* NULL unless it is a counter that has values. */
static inline const ProfValues *prof_node_values(const ProfNode *node)
{
    return prof_node_data(node)->extras ? prof_node_data(node)->extras->values : NULL;
}

/* These two return NULL if the metric has no calls here. */
const ProfMetric *prof_node_find_metric(const ProfNode *node, const char *name);
const ProfFigures *prof_node_metric(const ProfNode *node, const char *name);

/* The same, but never an instrument of the program's that has the name. */
const ProfFigures *prof_node_built_in_metric(const ProfNode *node, const char *name);

/* These three add calls to a node. A location or description that is already set is kept. */
bool prof_node_merge(ProfNode *node, const ProfNode *from);
bool prof_node_merge_fields(ProfNode *node, const ProfNodeFields *from);
bool prof_node_merge_metric(ProfNode *node, const ProfMetric *from);

/* Returns the node's data for writing, after copying it if it was shared with another tree. */
ProfNodeData *prof_node_edit_data(ProfNode *node);

/* Data that is stored beside the nodes. The getters return zeroes for a node that has no entry. */

ProfNodeOverhead prof_node_overhead(const ProfNode *node);
bool prof_node_add_overhead(ProfNode *node, ProfNodeOverhead overhead);

/* Zeroes, at first, for whatever builds the tree; always with the same `size`. NULL if memory ran
 * out. */
void *prof_node_scratch(ProfNode *node, size_t size);

const ProfNodeDetails *prof_node_details(const ProfNode *node);
ProfNodeDetails *prof_node_edit_details(ProfNode *node);

/* For a snapshot's root. It copies the group's name. */
bool prof_node_set_track(ProfNode *root, ProfTrackInfo track);

/* In a snapshot, the run that the node's track belongs to. */
static inline const ProfRun *prof_node_run(const ProfNode *node)
{
    return prof_node_details(node->root)->track.run;
}

/* Returns (nullable) the matching node in the tree that this node's tree is compared with. */
const ProfNode *prof_node_baseline(const ProfNode *node);
bool prof_node_set_baseline(ProfNode *node, const ProfNode *baseline);

static inline bool prof_node_is_compared(const ProfNode *node)
{
    return prof_node_baseline(prof_node_tree(node)->top) != NULL;
}

/* A forest of series: a root for each track, and below it the paths in first-call order.
 *
 * A kernel's variants are its children. In a snapshot only they have the calls; once merged, the
 * kernel also has their sum. */
#pragma once

#include "snapshot/model/figures.h"
#include "snapshot/model/values.h"

typedef struct ProfRun ProfRun;
typedef struct ProfNode ProfNode;

/* A series of something other than time, over the same calls. */
typedef struct ProfMetric {
    struct ProfMetric *next;
    ProfFigures figures;
    const char *name, *unit;
    char *note; /* for noted_time, the slowest call's */
} ProfMetric;

/* A node in a segment: its run's place in the snapshot, and its reference. */
typedef struct {
    uint32_t run;
    ProfRef node;
} ProfOrigin;

/* How a node's time is spread over the ranks of a parallel job. */
typedef struct {
    const ProfRun *slowest; /* NULL if there is no such job */
    double most, mean;      /* of the ranks' totals */
} ProfBalance;

struct ProfNode {
    ProfKind kind;
    ProfNode *parent, *first_child, *last_child, *next_sibling;
    ProfNode *root;      /* its track */
    ProfFigures figures; /* of a counter, only `count` and `inexact` */
    ProfValues values;   /* of a counter */
    ProfMetric *metrics;

    /* What `figures` are of, the same all through a tree. NULL is time; see metrics.h. */
    const char *metric, *unit;

    /* What widths and shares are made of: finished and open calls together. A node with no calls
     * of its own, such as a root, has the time of what is in it. Spans and counters are no
     * part of either. */
    ProfU128 time, self;

    /* Under an instrument's metric: it misses enough calls, finished or open, that `time` says
     * little. */
    bool is_partial;

    /* In a merged or folded tree of time, see overhead.h: ns for its calls, and for those inside.
     */
    double own_overhead, inner_overhead;

    /* By name: some of `time` is on paths with no items; and the cpu_time of recursive calls. */
    bool lacks_items;
    ProfU128 nested_cpu_time;

    char *location;    /* "file:line", or NULL */
    char *description; /* or NULL */

    /* The segment's nodes that this one sums, which is what ring events refer to. The
     * first has the longest call. */
    ProfOrigin *origins;
    size_t origin_count;

    ProfBalance balance; /* in a merged tree of time */

    const ProfNode *baseline; /* the same series in the tree that this is compared with, or NULL */

    /* For a snapshot's roots, whose `name` is a label such as "worker #2". */
    const ProfRun *run;
    char *track_name;

    uint32_t visits; /* scratch, for a walk over the tree */
    uint32_t hash;
    ProfNode *hash_next;
    char name[];
};

typedef struct ProfTree {
    ProfNode *top; /* nameless; the roots are its children */
    ProfNode **chains;
    size_t chain_count, node_count;
    const struct ProfTree *ranks; /* its snapshot's, in a tree by path; or NULL */
} ProfTree;

#define PROF_FOR_EACH_CHILD(child, node) \
    for (const ProfNode *(child) = (node)->first_child; (child); (child) = (child)->next_sibling)

/* Whatever allocates returns NULL or false when memory runs out: this also runs in the host. */
ProfTree *prof_tree_new(void);
void prof_tree_free(ProfTree *tree);

ProfNode *prof_tree_find(const ProfTree *tree, const ProfNode *parent, ProfKind kind,
                         const char *name);

/* Always a new last child. */
ProfNode *prof_tree_append(ProfTree *tree, ProfNode *parent, ProfKind kind, const char *name);

/* Removes the roots that come after `last_kept`, or all if that is NULL. */
void prof_tree_truncate(ProfTree *tree, ProfNode *last_kept);

/* Finds the child or appends it. NULL for a NULL parent. */
ProfNode *prof_tree_child(ProfTree *tree, ProfNode *parent, ProfKind kind, const char *name);

/* Adds one node's calls to another. The first location and description are kept. */
bool prof_node_merge(ProfNode *node, const ProfNode *from);
bool prof_node_merge_metric(ProfNode *node, const ProfMetric *from);

/* NULL if it has no such figures. */
const ProfMetric *prof_node_find_metric(const ProfNode *node, const char *name);
const ProfFigures *prof_node_metric(const ProfNode *node, const char *name);

/* Whether a metric of the node, or NULL, was measured for nearly all of its time. */
bool prof_node_is_covered_by(const ProfNode *node, const ProfFigures *metric);

/* Whether a zone's amount includes that of the zones inside it. NULL is time. */
bool prof_metric_nests(const char *name);

bool prof_node_is_per_iteration(const ProfNode *node);

/* The total of one of its metrics, or the time, of what is directly in a node. */
ProfU128 prof_node_sum_inside(const ProfNode *node, const ProfMetric *metric);

/* The CSV's `self` for one of a snapshot node's metrics, or for time. False if it has none. */
bool prof_node_self_of(const ProfNode *node, const ProfMetric *metric, ProfU128 *self);

/* Works out `time` and `self` for `node` and all below it. */
void prof_node_add_up(ProfNode *node);

/* The next node in depth-first order, or NULL. Start from the tree's top. */
const ProfNode *prof_node_next(const ProfNode *node);

static inline bool prof_node_is_compared(const ProfNode *node)
{
    return (node->root ? node->root->parent : node)->baseline != NULL;
}

static inline bool prof_node_has_calls(const ProfNode *node)
{
    return node->figures.count > 0 || node->figures.open_calls > 0;
}

/* As in the CSV: "zone", "kernel" and so on. */
const char *prof_kind_name(ProfKind kind);

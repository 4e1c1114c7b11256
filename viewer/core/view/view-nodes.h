/* A view node is a row of the tree by path, by name or by caller, as the views know it. Each update
 * brings a new view model with new ProfNodes, but the view nodes stay, so selection, expansion,
 * zoom and order survive. */
#pragma once

#include "core/base/search.h"
#include "core/view/palette.h"
#include "core/view/view-model.h"

typedef struct ProfViewNode ProfViewNode;

struct ProfViewNode {
    const ProfNode *node; /* NULL if the current view model lacks it, as after a reset */
    const char *name, *search_key;
    const char
        *title; /* see prof_node_title(); a variant's changes, with its address, as others come */
    ProfViewNode *parent;
    ProfViewNode *root;   /* its thread or device; NULL for a top */
    GPtrArray *children;  /* (element-type ProfViewNode) in order of first appearance */
    ProfViewNode *callee; /* in the inverted tree, the first-level row whose calls it counts */

    /* The row of the table by name that counts it: itself for such a row, NULL without calls. */
    ProfViewNode *by_name;

    guint place; /* among its parent's children */
    guint rank;  /* its last place among its siblings in the table */

    /* Each is the stamp of a search: the last that this node was tested against; the last that it
     * or a descendant matched; and the last that a descendant matched. */
    guint searched_stamp, search_stamp, inner_match_stamp;

    ProfKind kind;
    guint depth;    /* a root's is 0 */
    bool left_open; /* it was open when the run ended */
    bool is_listed; /* among its parent's children */
    bool expanded;
    guint16 settings_length; /* in a variant's title */
};

/* Pairs a view node with its node in one view model. */
typedef struct {
    ProfViewNode *view_node;
    const ProfNode *node;
    ProfViewNode *by_name;
} ProfBinding;

typedef struct {
    ProfViewNode *by_path, *by_name, *by_caller; /* the tops, whose children are the roots */
    GArray *bindings;       /* (nullable) (element-type ProfBinding) current, parents first */
    ProfViewPaths paths;    /* every view model must be made with these */
    GPtrArray *no_children; /* shared by all the leaves */
    GStringChunk *titles;   /* and search keys, of the view nodes whose title is not their name */
    ProfPalette palette;

    /* Only for the thread that binds. */
    GPtrArray *paths_by_number, *names_by_number, *callers_by_number;
    GStringChunk *search_keys;
} ProfViewNodes;

ProfViewNodes *prof_view_nodes_new(void);
void prof_view_nodes_free(ProfViewNodes *view_nodes);

/* That of the view nodes that this is one of. */
const ProfPalette *prof_view_node_get_palette(const ProfViewNode *view_node);

/* Finds or makes the view node for each node. This is the slow half of an update, and one other
 * thread may do it while the views use the view nodes. */
void prof_view_nodes_bind(ProfViewNodes *view_nodes, ProfViewModel *model);

/* The view nodes borrow from `model` until the next update. */
void prof_view_nodes_update(ProfViewNodes *view_nodes, const ProfViewModel *model);

/* Brings the view nodes' stamps up to date. `search` is (nullable). */
void prof_view_nodes_search(const ProfViewNodes *view_nodes, const ProfSearch *search);

static inline gboolean prof_view_node_leads_to_match(const ProfViewNode *view_node,
                                                     const ProfSearch *search)
{
    return search && search->key && view_node->search_stamp == search->stamp;
}

/* Returns (transfer none) (nullable) the row by path that counts the calls of a segment's node. */
ProfViewNode *prof_view_nodes_find_origin(const ProfViewNodes *view_nodes, ProfOrigin origin);

/* Returns (transfer none) (nullable) the row that a finding is about: by path, or else by name. */
ProfViewNode *prof_view_nodes_find_subject(const ProfViewNodes *view_nodes,
                                           const ProfFinding *finding);

/* Whether `node` makes a better default selection than `other`. Being called more than once counts
 * first, then being the program's own zone or a kernel. If those are equal, `node` needs more than
 * `factor` times the self time. */
gboolean prof_node_is_hotter(const ProfNode *node, const ProfNode *other, unsigned factor);

/* For a row by name or by caller, the largest path of that name; otherwise the view node itself. */
ProfViewNode *prof_view_nodes_find_path(const ProfViewNodes *view_nodes, ProfViewNode *view_node);

/* Returns (transfer none) (nullable) the view node itself if it is in the inverted tree, or else
 * the row there that counts its calls. */
ProfViewNode *prof_view_nodes_find_callee(const ProfViewNodes *view_nodes, ProfViewNode *view_node);

static inline gboolean prof_view_node_is_by_name(const ProfViewNode *view_node)
{
    return view_node->by_name == view_node;
}

static inline gboolean prof_view_node_is_caller(const ProfViewNode *view_node)
{
    return view_node->callee && view_node->callee != view_node;
}

static inline gboolean prof_view_node_can_expand(const ProfViewNode *view_node)
{
    return view_node->node->first_child || view_node->node->is_collapsed;
}

/* A kernel's variants are worth drawing only if there are several. */
static inline gboolean prof_view_node_has_several_variants(const ProfViewNode *view_node)
{
    return view_node->kind == PROF_KIND_KERNEL && !view_node->callee &&
           view_node->children->len > 1;
}

/* Whether `selection` is `view_node`, or is the row by name that sums it. */
gboolean prof_view_node_is_selected_by(const ProfViewNode *view_node,
                                       const ProfViewNode *selection);

gboolean prof_view_node_is_inside(const ProfViewNode *view_node, const ProfViewNode *ancestor);

/* Whether it is a zone of another track, which only shows where the work below it came from. */
static inline gboolean prof_view_node_is_elsewhere(const ProfViewNode *view_node)
{
    return view_node->kind == PROF_KIND_PATH ||
           (view_node->kind == PROF_KIND_ZONE && view_node->node &&
            !prof_node_has_calls(view_node->node));
}

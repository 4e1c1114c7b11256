#include "core/view/view-nodes.h"

#include "base/hash.h"
#include "core/view/columns.h"
#include "snapshot/analysis/merge.h"

#include <math.h>

#define EXPANDED_DEPTH 5
#define MAX_EXPANDED_NODES 2000

static guint view_node_hash(gconstpointer data)
{
    const ProfViewNode *view_node = data;
    return prof_hash_pair(GPOINTER_TO_UINT(view_node->parent), prof_hash_text(view_node->name));
}

static gboolean view_node_equal(gconstpointer a, gconstpointer b)
{
    const ProfViewNode *first = a, *second = b;
    return first->parent == second->parent && first->kind == second->kind &&
           strcmp(first->name, second->name) == 0;
}

static ProfViewNode *view_node_new(ProfViewNode *parent, ProfKind kind, const char *name)
{
    ProfViewNode *view_node = g_new0(ProfViewNode, 1);
    view_node->kind = kind;
    view_node->name = g_strdup(name);
    view_node->search_key = prof_search_key_for(name);
    view_node->parent = parent;
    view_node->children = g_ptr_array_new();
    view_node->rank = G_MAXUINT;
    if (parent) {
        view_node->root = parent->root ? parent->root : view_node;
        view_node->depth = parent->root ? parent->depth + 1 : 0;
    }
    return view_node;
}

static void view_node_free(gpointer data)
{
    ProfViewNode *view_node = data;
    g_free((char *)view_node->name);
    g_free((char *)view_node->search_key);
    g_ptr_array_unref(view_node->children);
    g_free(view_node);
}

ProfViewNodes *prof_view_nodes_new(void)
{
    ProfViewNodes *view_nodes = g_new0(ProfViewNodes, 1);
    view_nodes->by_path = view_node_new(NULL, PROF_KIND_PATH, "");
    view_nodes->by_name = view_node_new(NULL, PROF_KIND_PATH, "");
    view_nodes->by_caller = view_node_new(NULL, PROF_KIND_PATH, "");
    view_nodes->all = g_hash_table_new_full(view_node_hash, view_node_equal, view_node_free, NULL);
    return view_nodes;
}

void prof_view_nodes_free(ProfViewNodes *view_nodes)
{
    g_clear_pointer(&view_nodes->bindings, g_array_unref);
    g_hash_table_unref(view_nodes->all);
    view_node_free(view_nodes->by_path);
    view_node_free(view_nodes->by_name);
    view_node_free(view_nodes->by_caller);
    g_free(view_nodes);
}

typedef struct {
    ProfViewNodes *view_nodes;
    ProfViewModel *model;
    GHashTable *named; /* the view node of each node by name */
    const ProfNode *hottest;
} Binder;

static ProfViewNode *view_node_for(const Binder *binder, ProfViewNode *parent, const ProfNode *node)
{
    ProfViewNode key = {.parent = parent, .kind = node->kind, .name = node->name};
    ProfViewNode *view_node = g_hash_table_lookup(binder->view_nodes->all, &key);
    if (view_node)
        return view_node;
    view_node = view_node_new(parent, node->kind, node->name);
    if (parent->root && parent->root->parent == binder->view_nodes->by_caller)
        view_node->callee = parent->callee ? parent->callee : view_node;
    guint open_levels =
        binder->model->by_path->node_count > MAX_EXPANDED_NODES ? 1 : EXPANDED_DEPTH;
    view_node->expanded =
        view_node->depth < open_levels && view_node->kind != PROF_KIND_KERNEL && !view_node->callee;
    g_hash_table_add(binder->view_nodes->all, view_node);
    return view_node;
}

static gboolean is_own_zone(const ProfNode *node)
{
    return node->kind == PROF_KIND_ZONE && !prof_is_opencl_call(node);
}

static uint32_t useful_columns_of(const ProfNode *node, uint32_t known)
{
    for (ProfColumn column = 0; column < PROF_COLUMN_COUNT; column++)
        if (!(known >> column & 1) && (column != PROF_COLUMN_SELF || is_own_zone(node)) &&
            !isnan(prof_column_value(node, column)))
            known |= 1U << column;
    return known;
}

static void bind_names(Binder *binder, ProfViewNode *parent, const ProfNode *outer)
{
    ProfViewModel *model = binder->model;
    PROF_FOR_EACH_CHILD (node, outer) {
        ProfViewNode *view_node = view_node_for(binder, parent, node);
        ProfBinding binding = {view_node, node, view_node == view_node->root ? NULL : view_node,
                               FALSE};
        g_array_append_val(model->bindings, binding);
        g_hash_table_insert(binder->named, (gpointer)node, view_node);
        model->useful_columns = useful_columns_of(node, model->useful_columns);
        bind_names(binder, view_node, node);
    }
}

static ProfViewNode *view_node_by_name(const Binder *binder, const ProfNode *node)
{
    return g_hash_table_lookup(binder->named,
                               prof_merge_find_by_name(binder->model->by_name, node));
}

static void bind_paths(Binder *binder, ProfViewNode *parent, const ProfNode *outer)
{
    ProfViewModel *model = binder->model;
    PROF_FOR_EACH_CHILD (node, outer) {
        ProfBinding binding = {view_node_for(binder, parent, node), node,
                               view_node_by_name(binder, node),
                               node->figures.open_calls > 0 && model->whole->has_ended &&
                                   !prof_snapshot_has_running_run(model->whole->snapshot) &&
                                   model->options.range != PROF_RANGE_DRAGGED};
        g_array_append_val(model->bindings, binding);
        if (binding.by_name && node->kind != PROF_KIND_VARIANT &&
            (!binder->hottest || prof_node_is_hotter(node, binder->hottest, 1))) {
            binder->hottest = node;
            model->hottest = binding.view_node;
        }
        bind_paths(binder, binding.view_node, node);
    }
}

static void bind_callers(Binder *binder, ProfViewNode *parent, const ProfNode *outer,
                         ProfViewNode *callee)
{
    PROF_FOR_EACH_CHILD (node, outer) {
        ProfBinding binding = {view_node_for(binder, parent, node), node,
                               callee ? callee : view_node_by_name(binder, node), FALSE};
        g_array_append_val(binder->model->bindings, binding);
        bind_callers(binder, binding.view_node, node, binding.by_name);
    }
}

void prof_view_nodes_bind(ProfViewNodes *view_nodes, ProfViewModel *model)
{
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    Binder binder = {view_nodes, model, named, NULL};
    model->bindings = g_array_new(FALSE, FALSE, sizeof(ProfBinding));
    bind_names(&binder, view_nodes->by_name, model->by_name->top);
    bind_paths(&binder, view_nodes->by_path, model->by_path->top);
    if (model->by_caller)
        bind_callers(&binder, view_nodes->by_caller, model->by_caller->top, NULL);
}

void prof_view_nodes_update(ProfViewNodes *view_nodes, const ProfViewModel *model)
{
    g_autoptr(GArray) old = view_nodes->bindings;
    GArray *new = view_nodes->bindings = g_array_ref(model->bindings);
    /* Most view nodes keep their place, and so need only one visit. */
    for (guint i = 0; old && i < old->len; i++) {
        ProfViewNode *view_node = g_array_index(old, ProfBinding, i).view_node;
        if (i >= new->len || view_node != g_array_index(new, ProfBinding, i).view_node)
            view_node->node = NULL;
    }
    for (guint i = 0; i < new->len; i++) {
        const ProfBinding *binding = &g_array_index(new, ProfBinding, i);
        ProfViewNode *view_node = binding->view_node;
        view_node->node = binding->node;
        view_node->by_name = binding->by_name ? binding->by_name : view_node->by_name;
        view_node->left_open = binding->left_open;
        if (!view_node->is_listed) {
            view_node->is_listed = TRUE;
            view_node->place = view_node->parent->children->len;
            g_ptr_array_add(view_node->parent->children, view_node);
        }
    }
    view_nodes->by_name->node = model->by_name->top;
    view_nodes->by_path->node = model->by_path->top;
}

void prof_view_nodes_search(const ProfViewNodes *view_nodes, const ProfSearch *search)
{
    for (guint i = 0;
         search && search->key && view_nodes->bindings && i < view_nodes->bindings->len; i++) {
        ProfViewNode *view_node = g_array_index(view_nodes->bindings, ProfBinding, i).view_node;
        if (view_node->searched_stamp == search->stamp)
            continue;
        view_node->searched_stamp = search->stamp;
        if (prof_view_node_is_caller(view_node) ||
            !prof_search_matches(search, view_node->search_key))
            continue;
        view_node->search_stamp = search->stamp;
        for (view_node = view_node->parent;
             view_node && view_node->inner_match_stamp != search->stamp;
             view_node = view_node->parent)
            view_node->search_stamp = view_node->inner_match_stamp = search->stamp;
    }
}

static gboolean is_path(const ProfViewNodes *view_nodes, const ProfViewNode *view_node)
{
    return view_node->root->parent == view_nodes->by_path;
}

ProfViewNode *prof_view_nodes_find_origin(const ProfViewNodes *view_nodes, ProfOrigin origin)
{
    for (guint i = 0; view_nodes->bindings && i < view_nodes->bindings->len; i++) {
        const ProfBinding *binding = &g_array_index(view_nodes->bindings, ProfBinding, i);
        if (binding->by_name == binding->view_node || !is_path(view_nodes, binding->view_node))
            continue;
        for (size_t j = 0; j < binding->node->origin_count; j++)
            if (memcmp(&binding->node->origins[j], &origin, sizeof origin) == 0)
                return binding->view_node;
    }
    return NULL;
}

gboolean prof_is_opencl_call(const ProfNode *node)
{
    return g_str_has_prefix(node->name, "cl") && g_ascii_isupper(node->name[2]);
}

/* Under the layer, most zones are the host's waits for what the user came to see. */
static int interest_of(const ProfNode *node)
{
    if (node->kind == PROF_KIND_COUNTER)
        return -1;
    return 3 * (node->figures.count > 1) + (is_own_zone(node) ? 2 : node->kind == PROF_KIND_KERNEL);
}

gboolean prof_node_is_hotter(const ProfNode *node, const ProfNode *other, unsigned factor)
{
    int lead = interest_of(node) - interest_of(other);
    return lead != 0 ? lead > 0 : node->self > other->self * factor;
}

ProfViewNode *prof_view_nodes_find_path(const ProfViewNodes *view_nodes, ProfViewNode *view_node)
{
    if (!view_node || is_path(view_nodes, view_node))
        return view_node;
    ProfViewNode *best = NULL;
    for (guint i = 0; i < view_nodes->bindings->len; i++) {
        const ProfBinding *binding = &g_array_index(view_nodes->bindings, ProfBinding, i);
        if (binding->by_name == view_node->by_name && is_path(view_nodes, binding->view_node) &&
            (!best || binding->node->time > best->node->time))
            best = binding->view_node;
    }
    return best;
}

ProfViewNode *prof_view_nodes_find_callee(const ProfViewNodes *view_nodes, ProfViewNode *view_node)
{
    if (view_node->callee)
        return view_node;
    for (guint i = 0; view_node->by_name && i < view_nodes->by_caller->children->len; i++) {
        const GPtrArray *names =
            ((ProfViewNode *)view_nodes->by_caller->children->pdata[i])->children;
        for (guint j = 0; j < names->len; j++)
            if (((ProfViewNode *)names->pdata[j])->by_name == view_node->by_name)
                return names->pdata[j];
    }
    return NULL;
}

gboolean prof_view_node_is_selected_by(const ProfViewNode *view_node, const ProfViewNode *selection)
{
    if (selection && selection->callee)
        selection = selection->by_name;
    return selection && (view_node == selection || view_node->by_name == selection);
}

gboolean prof_view_node_is_inside(const ProfViewNode *view_node, const ProfViewNode *ancestor)
{
    for (view_node = view_node->parent; view_node; view_node = view_node->parent)
        if (view_node == ancestor)
            return TRUE;
    return FALSE;
}

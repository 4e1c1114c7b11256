#include "core/view/view-nodes.h"

#include "core/base/out-of-memory.h"
#include "snapshot/analysis/merge.h"
#include "snapshot/analysis/ranking.h"
#include "snapshot/analysis/variant-labels.h"

#define EXPANDED_DEPTH 5
#define MAX_EXPANDED_NODES 2000

/* A function starts expanded if it has this much of its thread, and so leads to where time goes. */
#define EXPANDED_SHARE 0.15
#define LEAST_EXPANDED_SAMPLES 10

#define MAX_LARGEST 10

typedef struct {
    ProfViewNode view_node; /* first, so that a root's parent leads here */
    const ProfPalette *palette;
} Top;

static void view_node_free(gpointer data)
{
    ProfViewNode *view_node = data;
    if (view_node)
        g_ptr_array_unref(view_node->children);
    g_free(view_node);
}

/* Returns the array for one tree's view nodes. The top is number 0. */
static GPtrArray *start_tree(ProfViewNodes *self, ProfViewNode **top, ProfPathTable **paths)
{
    Top *made = g_new(Top, 1);
    made->palette = &self->palette;
    *top = &made->view_node;
    **top = (ProfViewNode){.name = "",
                           .title = "",
                           .search_key = "",
                           .kind = PROF_KIND_PATH,
                           .children = g_ptr_array_new()};
    *paths = prof_abort_if_null(prof_path_table_new());
    GPtrArray *by_number = g_ptr_array_new_with_free_func(view_node_free);
    g_ptr_array_add(by_number, *top);
    return by_number;
}

ProfViewNodes *prof_view_nodes_new(void)
{
    ProfViewNodes *self = g_new0(ProfViewNodes, 1);
    self->paths_by_number = start_tree(self, &self->by_path, &self->paths.by_path);
    self->names_by_number = start_tree(self, &self->by_name, &self->paths.by_name);
    self->callers_by_number = start_tree(self, &self->by_caller, &self->paths.by_caller);
    self->no_children = g_ptr_array_new();
    self->titles = g_string_chunk_new(4096);
    self->search_keys = g_string_chunk_new(4096);
    return self;
}

void prof_view_nodes_free(ProfViewNodes *self)
{
    g_clear_pointer(&self->bindings, g_array_unref);
    g_ptr_array_unref(self->paths_by_number);
    g_ptr_array_unref(self->names_by_number);
    g_ptr_array_unref(self->callers_by_number);
    prof_path_table_unref(self->paths.by_path);
    prof_path_table_unref(self->paths.by_name);
    prof_path_table_unref(self->paths.by_caller);
    g_ptr_array_unref(self->no_children);
    g_string_chunk_free(self->titles);
    g_string_chunk_free(self->search_keys);
    prof_palette_clear(&self->palette);
    g_free(self);
}

const ProfPalette *prof_view_node_get_palette(const ProfViewNode *view_node)
{
    return ((const Top *)(view_node->root ? view_node->root->parent : view_node))->palette;
}

typedef struct {
    ProfViewNodes *view_nodes;
    ProfViewModel *model;
    const ProfNode *hottest;
    size_t paths_with_calls;
} Binder;

static bool starts_expanded(const Binder *binder, const ProfViewNode *view_node,
                            const ProfNode *node)
{
    if (view_node->callee || node->kind == PROF_KIND_KERNEL)
        return false;
    if (node->kind == PROF_KIND_FUNCTION)
        return node->figures->count >= LEAST_EXPANDED_SAMPLES &&
               (double)node->time >= EXPANDED_SHARE * (double)prof_root_whole(node->root);
    return view_node->depth < (binder->paths_with_calls > MAX_EXPANDED_NODES ? 1 : EXPANDED_DEPTH);
}

static ProfViewNode *new_view_node(const Binder *binder, ProfViewNode *parent, const ProfNode *node)
{
    g_autofree char *search_key = prof_search_key_for(node->name);
    ProfViewNode *view_node = g_new(ProfViewNode, 1);
    *view_node = (ProfViewNode){
        .name = node->name,
        .title = node->name,
        .search_key = g_string_chunk_insert_const(binder->view_nodes->search_keys, search_key),
        .parent = parent,
        .root = parent->root ? parent->root : view_node,
        .children = g_ptr_array_ref(binder->view_nodes->no_children),
        .rank = G_MAXUINT,
        .kind = node->kind,
        .depth = parent->root ? parent->depth + 1 : 0};
    if (parent->root && parent->root->parent == binder->view_nodes->by_caller)
        view_node->callee = parent->callee ? parent->callee : view_node;
    view_node->expanded = starts_expanded(binder, view_node, node);
    return view_node;
}

/* The node's parent must have been bound. The caller fills in `by_name`. */
static ProfBinding *add_binding(const Binder *binder, GPtrArray *by_number, const ProfNode *node)
{
    if (node->number >= by_number->len)
        g_ptr_array_set_size(by_number, (int)node->number + 1);
    if (!by_number->pdata[node->number])
        by_number->pdata[node->number] =
            new_view_node(binder, by_number->pdata[node->parent->number], node);
    GArray *bindings = binder->model->bindings;
    g_array_append_val(bindings, ((ProfBinding){by_number->pdata[node->number], node, NULL}));
    return &g_array_index(bindings, ProfBinding, bindings->len - 1);
}

static ProfViewNode *find_row_by_name(const Binder *binder, const ProfNode *node)
{
    const ProfNode *named = prof_merge_find_by_name(binder->model->by_name, node);
    return named ? binder->view_nodes->names_by_number->pdata[named->number] : NULL;
}

static void bind_path(Binder *binder, const ProfNode *node)
{
    ProfBinding *binding = add_binding(binder, binder->view_nodes->paths_by_number, node);
    binding->by_name = find_row_by_name(binder, node);
    if (binding->by_name && node->kind != PROF_KIND_VARIANT &&
        (!binder->hottest || prof_node_is_hotter(node, binder->hottest, 1))) {
        binder->hottest = node;
        binder->model->hottest = binding->view_node;
    }
}

static void bind_callers(Binder *binder, const ProfNode *outer, ProfViewNode *callee_by_name)
{
    PROF_FOR_EACH_CHILD (node, outer) {
        ProfViewNode *by_name = callee_by_name ? callee_by_name : find_row_by_name(binder, node);
        add_binding(binder, binder->view_nodes->callers_by_number, node)->by_name = by_name;
        bind_callers(binder, node, by_name);
    }
}

/* The variant that has its kernel's colour: one with most of the time, or else the first. */
static const ProfNode *find_chief_variant(const ProfNode *kernel)
{
    PROF_FOR_EACH_CHILD (variant, kernel)
        if (variant->time > kernel->time / 2)
            return variant;
    return kernel->first_child;
}

static void rank_name(ProfRanking *rankings, const ProfViewNode *view_node, const ProfNode *node,
                      gboolean is_chief_variant)
{
    gboolean is_command = prof_kind_is_command(node->kind);
    if (node->self > 0 &&
        (is_command || node->kind == PROF_KIND_ZONE || node->kind == PROF_KIND_FUNCTION))
        prof_ranking_offer(&rankings[is_command                     ? PROF_LARGEST_COMMANDS
                                     : node->kind == PROF_KIND_ZONE ? PROF_LARGEST_ZONES
                                                                    : PROF_LARGEST_FUNCTIONS],
                           view_node, (double)(is_command ? node->time : node->self));
    if (node->time > 0 && node->kind == PROF_KIND_SPAN &&
        !g_str_equal(node->name, PROF_ITERATION_SPAN))
        prof_ranking_offer(&rankings[PROF_LARGEST_SPANS], view_node, (double)node->time);
    /* A zone that only holds others is a large box too. */
    if (node->time > 0 && !is_chief_variant)
        prof_ranking_offer(&rankings[PROF_LARGEST_COLORED], view_node,
                           node->root->kind == PROF_KIND_DEVICE
                               ? (double)node->time
                               : 0.8 * (double)node->self + 0.2 * (double)node->time);
}

static void bind_names(Binder *binder)
{
    ProfRanking rankings[PROF_LARGEST_COUNT] = {0};
    for (ProfLargest list = 0; list < PROF_LARGEST_COUNT; list++)
        rankings[list].most = list == PROF_LARGEST_COLORED ? PROF_PALETTE_CONTENDERS : MAX_LARGEST;
    const ProfNode *chief = NULL;
    for (const ProfNode *node = binder->model->by_name->top; (node = prof_node_next(node));) {
        ProfBinding *binding = add_binding(binder, binder->view_nodes->names_by_number, node);
        binding->by_name = node == node->root ? NULL : binding->view_node;
        if (node->kind == PROF_KIND_KERNEL)
            chief = find_chief_variant(node);
        if (binding->by_name)
            rank_name(rankings, binding->view_node, node, node == chief);
    }
    for (ProfLargest list = 0; list < PROF_LARGEST_COUNT; list++) {
        binder->model->largest[list] = g_ptr_array_new();
        for (size_t i = 0; i < rankings[list].count; i++)
            g_ptr_array_add(binder->model->largest[list], (gpointer)rankings[list].all[i].item);
    }
}

void prof_view_nodes_bind(ProfViewNodes *view_nodes, ProfViewModel *model)
{
    Binder binder = {view_nodes, model, NULL, 0};
    for (const ProfNode *node = model->by_path->top;
         binder.paths_with_calls <= MAX_EXPANDED_NODES && (node = prof_node_next(node));)
        binder.paths_with_calls += !prof_kind_is_sampled(node->kind);
    size_t count = model->by_name->node_count + model->by_path->node_count +
                   (model->by_caller ? model->by_caller->node_count : 0);
    model->bindings = g_array_sized_new(FALSE, FALSE, sizeof(ProfBinding), (guint)count);
    bind_names(&binder);
    for (const ProfNode *node = model->by_path->top; (node = prof_node_next(node));)
        bind_path(&binder, node);
    if (model->by_caller)
        bind_callers(&binder, model->by_caller->top, NULL);
}

static gboolean is_path(const ProfViewNodes *view_nodes, const ProfViewNode *view_node)
{
    return view_node->root->parent == view_nodes->by_path;
}

static void add_to_parent(ProfViewNodes *view_nodes, ProfViewNode *view_node)
{
    GPtrArray **siblings = &view_node->parent->children;
    if (*siblings == view_nodes->no_children) {
        g_ptr_array_unref(*siblings);
        *siblings = g_ptr_array_new();
    }
    view_node->is_listed = true;
    view_node->place = (*siblings)->len;
    g_ptr_array_add(*siblings, view_node);
    if (view_node->kind == PROF_KIND_VARIANT)
        prof_palette_add_variant(&view_nodes->palette, view_node->name, view_node->place);
}

/* A search finds the title, the name, and a macro that is typed as an option. */
static void update_title(const ProfViewNodes *view_nodes, ProfViewNode *view_node)
{
    const char *title = prof_node_title(view_node->node);
    view_node->settings_length = (guint16)prof_variant_settings_length(view_node->node);
    if (title == view_node->title || g_str_equal(title, view_node->title))
        return;
    g_autoptr(GString) options = g_string_new(" ");
    g_string_replace(g_string_append_len(options, title, view_node->settings_length), " ", " -D",
                     0);
    g_autofree char *text = g_strjoin("\n", title, view_node->name, options->str, NULL);
    g_autofree char *key = prof_search_key_for(text);
    view_node->title = g_string_chunk_insert_const(view_nodes->titles, title);
    view_node->search_key = g_string_chunk_insert_const(view_nodes->titles, key);
    view_node->searched_stamp = 0;
}

static void update_palette(ProfViewNodes *view_nodes, const GPtrArray *largest)
{
    const char *names[PROF_PALETTE_CONTENDERS];
    for (guint i = 0; i < largest->len; i++)
        names[i] = ((const ProfViewNode *)largest->pdata[i])->name;
    prof_palette_update(&view_nodes->palette, names, largest->len);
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
    gboolean shows_the_end = model->whole->has_ended &&
                             !prof_snapshot_has_running_run(model->whole->snapshot) &&
                             model->options.range != PROF_RANGE_DRAGGED;
    for (guint i = 0; i < new->len; i++) {
        const ProfBinding *binding = &g_array_index(new, ProfBinding, i);
        ProfViewNode *view_node = binding->view_node;
        view_node->node = binding->node;
        view_node->by_name = binding->by_name ? binding->by_name : view_node->by_name;
        view_node->left_open = shows_the_end && binding->node->figures->open_calls > 0 &&
                               is_path(view_nodes, view_node);
        if (view_node->kind == PROF_KIND_KERNEL || view_node->kind == PROF_KIND_VARIANT)
            update_title(view_nodes, view_node);
        if (view_node->kind == PROF_KIND_KERNEL && view_node->by_name == view_node &&
            binding->node->first_child)
            prof_palette_set_chief(&view_nodes->palette, view_node->name,
                                   find_chief_variant(binding->node)->name);
        if (!view_node->is_listed)
            add_to_parent(view_nodes, view_node);
    }
    view_nodes->by_name->node = model->by_name->top;
    view_nodes->by_path->node = model->by_path->top;
    update_palette(view_nodes, model->largest[PROF_LARGEST_COLORED]);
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

ProfViewNode *prof_view_nodes_find_origin(const ProfViewNodes *view_nodes, ProfOrigin origin)
{
    for (guint i = 0; view_nodes->bindings && i < view_nodes->bindings->len; i++) {
        const ProfBinding *binding = &g_array_index(view_nodes->bindings, ProfBinding, i);
        if (binding->by_name == binding->view_node || !is_path(view_nodes, binding->view_node))
            continue;
        ProfNodeFields calls = prof_node_fields(binding->node);
        for (size_t j = 0; j < calls.origin_count; j++)
            if (memcmp(&calls.origins[j], &origin, sizeof origin) == 0)
                return binding->view_node;
    }
    return NULL;
}

/* `parent` is (nullable). A `kind` of 0 is any. */
static ProfViewNode *find_child(const ProfViewNode *parent, ProfKind kind, const char *name)
{
    for (guint i = 0; parent && i < parent->children->len; i++) {
        ProfViewNode *child = parent->children->pdata[i];
        if (child->node && (!kind || child->kind == kind) && g_str_equal(child->name, name))
            return child;
    }
    return NULL;
}

ProfViewNode *prof_view_nodes_find_subject(const ProfViewNodes *view_nodes,
                                           const ProfFinding *finding)
{
    guint count = g_strv_length(finding->names);
    ProfViewNode *found = count > 0 ? view_nodes->by_path : NULL;
    for (guint i = 0; i < count; i++)
        found = find_child(found, i + 1 == count ? finding->kind : 0, finding->names[i]);
    /* The views may have threads apart, or recursion folded. */
    for (guint i = 0; !found && count > 1 && i < view_nodes->by_name->children->len; i++)
        found = find_child(view_nodes->by_name->children->pdata[i], finding->kind,
                           finding->names[count - 1]);
    return prof_view_nodes_find_path(view_nodes, found);
}

/* Under the OpenCL layer, most zones are calls to the driver, which only wait for the kernels that
 * the user came to see. */
static int interest_of(const ProfNode *node)
{
    if (node->kind == PROF_KIND_COUNTER)
        return -1;
    if (node->kind == PROF_KIND_FUNCTION)
        return 0;
    gboolean is_own_zone = node->kind == PROF_KIND_ZONE && !prof_node_is_opencl_call(node);
    return 3 * (node->figures->count > 1) + (is_own_zone ? 2 : node->kind == PROF_KIND_KERNEL);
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

#include "core/view/baseline.h"

#include "core/base/out-of-memory.h"
#include "core/diff/moved.h"
#include "snapshot/text/name-forms.h"
#include "snapshot/text/variant-fields.h"

static void link_nodes(ProfNode *node, const ProfTree *baseline, const ProfNode *old);

/* Gives (transfer full) what is compared of two nodes whose names differ. */
typedef char *(*KeyFunc)(const ProfNode *node, int strictness);

static char *dup_name_key(const ProfNode *node, int form)
{
    char buffer[PROF_NAME_FORM_SIZE];
    return g_strdup_printf("%d %s", node->kind, prof_name_in_form(node->name, form, buffer));
}

static char *dup_variant_key(const ProfNode *variant, int with_options)
{
    const char *build = strstr(variant->name, " build=");
    const char *options = prof_field_find(prof_node_fields(variant).description, "options").start;
    return g_strdup_printf("%.*s %s", build ? (int)(build - variant->name) : -1, variant->name,
                           with_options && options ? options : "");
}

/* Those children of `node` that `other` lacks, by their keys. NULL stands for several. */
static GHashTable *index_unmatched(const ProfNode *node, const ProfNode *other, KeyFunc dup_key,
                                   int strictness)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    PROF_FOR_EACH_CHILD (child, node) {
        if (prof_tree_find(prof_node_tree(other), other, child->kind, child->name))
            continue;
        char *key = dup_key(child, strictness);
        g_hash_table_insert(index, key, g_hash_table_contains(index, key) ? NULL : (gpointer)child);
    }
    return index;
}

/* A function's parameters, or a lambda's line, may be spelled differently in another run; and an
 * old snapshot has only bare names. */
static void link_renamed_children(ProfNode *node, const ProfTree *baseline, const ProfNode *old,
                                  ProfNameForm form)
{
    g_autoptr(GHashTable) ours = index_unmatched(node, old, dup_name_key, form),
                          theirs = index_unmatched(old, node, dup_name_key, form);
    GHashTableIter iter;
    gpointer key, child;
    for (g_hash_table_iter_init(&iter, ours); g_hash_table_iter_next(&iter, &key, &child);) {
        const ProfNode *match = child ? g_hash_table_lookup(theirs, key) : NULL;
        char buffer[PROF_NAME_FORM_SIZE];
        if (match && !prof_node_baseline(child) &&
            (form != PROF_FORM_BARE || prof_name_in_form(match->name, form, buffer) == match->name))
            link_nodes(child, baseline, match);
    }
}

static gboolean is_from_unknown_binary(const ProfNode *variant)
{
    return prof_field_find(prof_node_fields(variant).description, "from").start != NULL;
}

/* A binary whose source the layer never saw has a hash of its own, and perhaps no options. It
 * matches a variant with the same work sizes, if there is just one on each side. */
static void link_cached_variants(ProfNode *kernel, const ProfNode *old, gboolean with_options)
{
    g_autoptr(GHashTable) ours = index_unmatched(kernel, old, dup_variant_key, with_options),
                          theirs = index_unmatched(old, kernel, dup_variant_key, with_options);
    GHashTableIter iter;
    gpointer key, variant;
    for (g_hash_table_iter_init(&iter, ours); g_hash_table_iter_next(&iter, &key, &variant);) {
        const ProfNode *match = variant ? g_hash_table_lookup(theirs, key) : NULL;
        if (match && (is_from_unknown_binary(variant) || is_from_unknown_binary(match)))
            prof_abort_if_false(prof_node_set_baseline(variant, match));
    }
}

/* Gives `node` its baseline `old`, and does the same for their children of equal name and kind. */
static void link_nodes(ProfNode *node, const ProfTree *baseline, const ProfNode *old)
{
    prof_abort_if_false(prof_node_set_baseline(node, old));
    gboolean lacks_some = FALSE, lacks_variants = FALSE;
    for (ProfNode *child = node->first_child; child; child = child->next_sibling) {
        const ProfNode *match = prof_tree_find(baseline, old, child->kind, child->name);
        if (match)
            link_nodes(child, baseline, match);
        lacks_some |= !match && child->kind == PROF_KIND_ZONE;
        lacks_variants |= !match && child->kind == PROF_KIND_VARIANT;
    }
    if (lacks_variants) {
        link_cached_variants(node, old, TRUE);
        link_cached_variants(node, old, FALSE);
    }
    for (ProfNameForm form = PROF_FORM_PLAIN; lacks_some && form < PROF_FORMS; form++)
        link_renamed_children(node, baseline, old, form);
}

static ProfNode *first_root(const ProfTree *tree, ProfKind kind)
{
    ProfNode *root = tree->top->first_child;
    while (root && root->kind != kind)
        root = root->next_sibling;
    return root;
}

static void link_renamed_root(ProfTree *tree, const ProfTree *baseline, ProfKind kind)
{
    ProfNode *root = first_root(tree, kind);
    const ProfNode *old = first_root(baseline, kind);
    if (root && old && !prof_node_baseline(root) &&
        !prof_tree_find(tree, tree->top, kind, old->name))
        link_nodes(root, baseline, old);
}

/* Whether a function was seen at all is partly chance, so it is never new, gone or moved. */
static bool has_own_calls(const ProfNode *node)
{
    return prof_node_has_calls(node) && !prof_kind_is_sampled(node->kind);
}

static ProfDifference count_differences(const ProfTree *tree, const ProfTree *baseline)
{
    ProfDifference difference = {0};
    for (const ProfNode *node = baseline->top; node; node = prof_node_next(node))
        difference.gone += has_own_calls(node);
    for (const ProfNode *node = tree->top; node; node = prof_node_next(node)) {
        const ProfNode *old = prof_node_baseline(node);
        bool had_calls = old && prof_node_has_calls(old);
        difference.added += has_own_calls(node) && !had_calls;
        difference.gone -= has_own_calls(node) && had_calls;
        difference.moved += prof_node_has_moved(node);
    }
    return difference;
}

ProfDifference prof_compare_trees(ProfTree *tree, const ProfTree *baseline, bool is_another_run)
{
    link_nodes(tree->top, baseline, baseline->top);
    if (is_another_run) {
        link_renamed_root(tree, baseline, PROF_KIND_THREAD);
        link_renamed_root(tree, baseline, PROF_KIND_DEVICE);
    }
    return count_differences(tree, baseline);
}

static const ProfNode *next_in_track(const ProfNode *node)
{
    const ProfNode *next = prof_node_next(node);
    return next && next->root == node->root ? next : NULL;
}

static void add_lone_path(GPtrArray *paths, const ProfNode *node, gboolean has_lone_parent)
{
    if (!has_own_calls(node) || node == node->root || node->kind == PROF_KIND_VARIANT)
        return;
    GPtrArray *names = g_ptr_array_new();
    for (const ProfNode *outer = node; outer != node->root; outer = outer->parent)
        g_ptr_array_insert(names, 0, (gpointer)outer->name);
    prof_lone_paths_add(paths, (gpointer)node, node->kind, names, has_lone_parent);
}

static void link_moved_in_track(const ProfNode *root)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) gone = prof_lone_paths_new(), added = prof_lone_paths_new();
    for (const ProfNode *node = root; node; node = next_in_track(node)) {
        if (prof_node_baseline(node))
            g_hash_table_add(taken, (gpointer)prof_node_baseline(node));
        else
            add_lone_path(added, node, !prof_node_baseline(node->parent));
    }
    for (const ProfNode *old = prof_node_baseline(root); old; old = next_in_track(old))
        if (!g_hash_table_contains(taken, old))
            add_lone_path(gone, old, !g_hash_table_contains(taken, old->parent));
    prof_pair_moved(gone, added);
    for (guint i = 0; i < added->len; i++) {
        const ProfLonePath *path = added->pdata[i];
        /* A zone's children are paired by themselves, but a kernel's variants go with it. */
        if (path->match && prof_kind_is_command(path->kind))
            link_nodes(path->item, prof_node_tree(path->match->item), path->match->item);
        else if (path->match)
            prof_abort_if_false(prof_node_set_baseline(path->item, path->match->item));
    }
}

void prof_compare_moved(ProfTree *tree, ProfDifference *difference)
{
    if (difference->added == 0 || difference->gone == 0)
        return;
    PROF_FOR_EACH_CHILD (root, tree->top)
        if (prof_node_baseline(root))
            link_moved_in_track(root);
    *difference = count_differences(tree, prof_node_tree(prof_node_baseline(tree->top)));
}

bool prof_node_has_moved(const ProfNode *node)
{
    const ProfNode *old = prof_node_baseline(node);
    return old && node->parent && old->parent != prof_node_baseline(node->parent);
}

#include "core/findings/like-calls.h"

#include "snapshot/analysis/variant-labels.h"

/* Whole words, in snake case or camel case, so that "async" and "population" are none. */
#define WAIT_PATTERN                                                                               \
    "(^|(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"                                                        \
    "((?i:a?wait|barrier|idle|u?sleep|sync|recv|receiv|e?poll|dequeue|taskwait|reduction)|"        \
    "(?i:fence|join|select|accept|pop|take|mpi|(all)?(reduce|gather)|bcast|exchange|halo)(?![a-z]" \
    "))"

gboolean prof_series_is_wait(const ProfNode *node)
{
    return prof_node_is_opencl_call(node) || g_regex_match_simple(WAIT_PATTERN, node->name, 0, 0);
}

gboolean prof_series_has_like_calls(const ProfNode *node)
{
    const ProfFigures *calls = node->figures, *bytes = prof_node_bytes(node);
    if (node->kind == PROF_KIND_TRANSFER)
        return bytes && bytes->min == bytes->max;
    if (node->kind != PROF_KIND_ZONE && node->kind != PROF_KIND_SPAN)
        return node->kind == PROF_KIND_VARIANT ||
               (node->kind == PROF_KIND_KERNEL && !node->first_child);
    /* Any function of a program, and calls with differing numbers of items, do differing work. An
     * iteration would only repeat what is said of its zones. */
    return !calls->is_instrumented && calls->items % MAX(calls->count, 1) == 0 &&
           !(node->kind == PROF_KIND_SPAN && g_str_equal(node->name, PROF_ITERATION_SPAN)) &&
           !prof_series_is_wait(node);
}

static const ProfNode *find_on_track(const ProfNode *track, const ProfNode *node)
{
    return node == node->root
               ? track
               : prof_tree_find(prof_node_tree(track), find_on_track(track, node->parent),
                                node->kind, node->name);
}

GArray *prof_series_list_firsts(const ProfRule *rule, const ProfNode *node)
{
    GArray *firsts = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    PROF_FOR_EACH_CHILD (track, rule->of.snapshot->tracks->top) {
        const ProfNode *own = track->kind == node->root->kind ? find_on_track(track, node) : NULL;
        if (own && own->figures->has_first &&
            prof_rule_find_root(rule, rule->of.by_path, track) == node->root)
            g_array_append_val(firsts, own->figures->first);
    }
    return firsts;
}

#include "snapshot/analysis/merge.h"

#include "snapshot/analysis/overhead-share.h"
#include "snapshot/analysis/ranks.h"
#include "snapshot/analysis/variant-labels.h"
#include "snapshot/model/tally.h"
#include "snapshot/model/thread-states.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* If `has_merged_runs`, the nodes were charged their overheads when the runs were merged, so those
 * are only copied. */
static bool merge_children(ProfTree *tree, ProfNode *into, const ProfNode *from,
                           bool has_merged_runs, double *overhead)
{
    PROF_FOR_EACH_CHILD (child, from) {
        if (prof_kind_is_tally(child->kind))
            continue;
        ProfNode *merged = prof_tree_child(tree, into, child->kind, child->name);
        double inner = 0;
        if (!merged || !prof_node_merge(merged, child) ||
            !merge_children(tree, merged, child, has_merged_runs, &inner))
            return false;
        if (child->kind == PROF_KIND_VARIANT && !prof_node_merge(into, child))
            return false;
        if (!(has_merged_runs ? prof_node_add_overhead(merged, prof_node_overhead(child))
                              : prof_overhead_charge(merged, child, inner, overhead)))
            return false;
    }
    return true;
}

static bool has_several_programs(const ProfSnapshot *snapshot)
{
    for (const ProfRun *run = snapshot->runs; run; run = run->next)
        if (strcmp(run->program, snapshot->runs->program) != 0)
            return true;
    return false;
}

ProfNode *prof_merge_obtain_root(ProfTree *tree, const ProfNode *track, bool names_programs,
                                 bool is_apart)
{
    const char *name = is_apart ? track->name : prof_track_merged_name(track);
    char *full_name = NULL;
    if (names_programs && is_apart) {
        const ProfRun *run = prof_node_run(track);
        if ((run->rank >= 0 ? asprintf(&full_name, "%s %d, rank %d: %s", run->program, run->pid,
                                       run->rank, name)
                            : asprintf(&full_name, "%s %d: %s", run->program, run->pid, name)) < 0)
            return NULL;
    } else if (names_programs && strcmp(name, prof_node_run(track)->program) != 0 &&
               asprintf(&full_name, "%s: %s", prof_node_run(track)->program, name) < 0) {
        return NULL;
    }
    ProfNode *root = prof_tree_child(tree, tree->top, track->kind, full_name ? full_name : name);
    free(full_name);
    return root;
}

bool prof_merge_names_programs(const ProfSnapshot *snapshot, bool are_apart)
{
    return has_several_programs(snapshot) || (are_apart && snapshot->runs && snapshot->runs->next);
}

static bool merge_track(ProfTree *tree, ProfNode *root, const ProfNode *track, bool has_merged_runs)
{
    return root && prof_node_merge(root, track) && prof_track_add_capacity(root, track) &&
           merge_children(tree, root, track, has_merged_runs, &(double){0}) &&
           (!tree->ranks || prof_ranks_mark_paths(tree->ranks, root, track));
}

/* Copies each zone's item count to the same path on a device, so that the commands enqueued there
 * have a time per item too. */
static bool copy_items(ProfTree *tree, ProfNode *on_device, const ProfNode *on_host)
{
    for (ProfNode *path = on_device->first_child; path; path = path->next_sibling) {
        const ProfNode *zone = prof_tree_find(tree, on_host, PROF_KIND_ZONE, path->name);
        if (!zone || path->kind != PROF_KIND_PATH)
            continue;
        ProfNodeFields items = {.figures.items = zone->figures->items};
        if (!prof_node_merge_fields(path, &items) || !copy_items(tree, path, zone))
            return false;
    }
    return true;
}

static bool copy_items_to_devices(ProfTree *tree)
{
    for (ProfNode *device = tree->top->first_child; device; device = device->next_sibling)
        if (device->kind == PROF_KIND_DEVICE)
            PROF_FOR_EACH_CHILD (thread, tree->top)
                if (!copy_items(tree, device, thread))
                    return false;
    return true;
}

static ProfTree *keep_if_ok(ProfTree *tree, bool ok)
{
    if (ok)
        return tree;
    prof_tree_unref(tree);
    return NULL;
}

static ProfTree *merge_tracks(const ProfSnapshot *snapshot, ProfPathTable *paths, bool are_apart)
{
    ProfTree *tree = prof_tree_new_from(snapshot->tracks, paths);
    bool ok = tree != NULL, name_programs = prof_merge_names_programs(snapshot, are_apart);
    if (ok && !are_apart)
        tree->ranks = snapshot->ranks;
    for (ProfKind kind = PROF_KIND_THREAD; kind <= PROF_KIND_DEVICE; kind++)
        PROF_FOR_EACH_CHILD (track, snapshot->tracks->top)
            if (ok && track->kind == kind && prof_track_has_call_tree(track))
                ok =
                    merge_track(tree, prof_merge_obtain_root(tree, track, name_programs, are_apart),
                                track, snapshot->has_merged_runs);
    ok = ok && copy_items_to_devices(tree);
    if (ok)
        prof_node_add_up(tree->top);
    return keep_if_ok(tree, ok);
}

ProfTree *prof_merge_by_path(const ProfSnapshot *snapshot, ProfPathTable *paths)
{
    return merge_tracks(snapshot, paths, false);
}

ProfTree *prof_merge_by_track(const ProfSnapshot *snapshot, ProfPathTable *paths)
{
    return merge_tracks(snapshot, paths, true);
}

static bool merge_tallies(ProfTree *tree, ProfNode *into, const ProfNode *from)
{
    PROF_FOR_EACH_CHILD (child, from) {
        if (!prof_kind_is_tally(child->kind))
            continue;
        ProfNode *merged = prof_tree_child(tree, into, child->kind, child->name);
        if (!merged || !prof_node_merge(merged, child) || !merge_tallies(tree, merged, child))
            return false;
    }
    return true;
}

/* In a CSV file, a tally that only groups others has no row, and so no description. */
static bool name_kernels(ProfTree *tallies, const ProfSnapshot *snapshot)
{
    ProfTree *titles = prof_kernel_titles_index(snapshot->tracks);
    bool ok = titles != NULL;
    for (const ProfNode *node = tallies->top; ok && (node = prof_node_next(node));) {
        const ProfNode *kernel = prof_tree_find(titles, titles->top, PROF_KIND_KERNEL, node->name);
        ok = !kernel || prof_node_merge_fields(
                            (ProfNode *)node,
                            &(ProfNodeFields){.description = prof_node_fields(kernel).description});
    }
    prof_tree_unref(titles);
    return ok;
}

ProfTree *prof_merge_tallies(const ProfSnapshot *snapshot)
{
    ProfTree *tree = prof_tree_new_from(snapshot->tracks, NULL);
    ProfNode *threads = tree ? prof_tree_child(tree, tree->top, PROF_KIND_THREAD, "") : NULL;
    bool ok = threads != NULL, name_programs = has_several_programs(snapshot);
    for (const ProfNode *track = snapshot->tracks->top->first_child; ok && track;
         track = track->next_sibling) {
        ProfNode *root = track->kind == PROF_KIND_THREAD
                             ? threads
                             : prof_merge_obtain_root(tree, track, name_programs, false);
        ok = root && prof_track_add_capacity(root, track) && merge_tallies(tree, root, track);
    }
    return keep_if_ok(tree, ok && name_kernels(tree, snapshot));
}

bool prof_merge_discount_inner(ProfNode *row, const ProfNode *inner)
{
    uint64_t samples = prof_kind_is_sampled(inner->kind) ? inner->figures->count : 0;
    if (samples > 0 || inner->figures->open > 0) {
        ProfNodeData *data = prof_node_edit_data(row);
        if (!data)
            return false;
        data->figures.open -= inner->figures->open;
        data->figures.count -= samples < data->figures.count ? samples : data->figures.count;
    }
    return prof_node_discount_states(row, inner);
}

/* A recursive call's time is already in that of the call around it. */
static bool add_time_once(ProfNode *named, const ProfNode *node)
{
    /* A call with a note need not be inside another that has one. */
    const char *metric = prof_node_tree(node)->metric;
    if (named->visits++ == 0 || (metric && strcmp(metric, PROF_METRIC_NOTED_TIME) == 0)) {
        named->time += node->time;
        named->lacks_items |= node->figures->items == 0;
        return prof_node_add_overhead(named, prof_node_overhead(node));
    }
    if (!prof_merge_discount_inner(named, node))
        return false;
    const ProfFigures *cpu_time = prof_node_metric(node, PROF_METRIC_CPU_TIME);
    ProfNodeDetails *details = cpu_time ? prof_node_edit_details(named) : NULL;
    if (details)
        details->nested_cpu_time += cpu_time->total;
    return details || !cpu_time;
}

static bool merge_names(ProfTree *tree, ProfNode *group, const ProfNode *node)
{
    ProfNode *named = NULL;
    if (prof_node_has_calls(node)) {
        named = prof_tree_child(tree, group, node->kind, node->name);
        if (!named || !prof_node_merge(named, node) || !add_time_once(named, node))
            return false;
        named->self += node->self;
        /* A task that was filed under its namesake need not have run inside it. */
        if (named->visits > 1 && node->parent->figures->self_shift > 0 && named->time < named->self)
            named->time = named->self;
    }
    PROF_FOR_EACH_CHILD (child, node)
        if (!merge_names(tree, named && child->kind == PROF_KIND_VARIANT ? named : group, child))
            return false;
    if (named)
        named->visits--;
    return true;
}

static ProfTree *merge_by_name(const ProfTree *by_path, ProfPathTable *paths, bool are_apart)
{
    ProfTree *tree = prof_tree_new_from(by_path, paths);
    bool ok = tree != NULL;
    for (const ProfNode *root = by_path->top->first_child; ok && root; root = root->next_sibling) {
        ProfNode *group = prof_tree_child(tree, tree->top, root->kind,
                                          are_apart ? root->name : prof_track_group_name(root));
        ok = group && merge_names(tree, group, root);
        if (ok) {
            group->time += root->time;
            group->self += root->self;
        }
    }
    if (ok && by_path->ranks)
        for (ProfNode *group = tree->top->first_child; ok && group; group = group->next_sibling)
            ok = prof_ranks_mark_names(by_path->ranks, group);
    return keep_if_ok(tree, ok);
}

ProfTree *prof_merge_by_name(const ProfTree *by_path, ProfPathTable *paths)
{
    return merge_by_name(by_path, paths, false);
}

ProfTree *prof_merge_by_name_apart(const ProfTree *by_track, ProfPathTable *paths)
{
    return merge_by_name(by_track, paths, true);
}

const ProfNode *prof_merge_find_by_name(const ProfTree *by_name, const ProfNode *node)
{
    if (!prof_node_has_calls(node))
        return NULL;
    const ProfNode *parent = node->kind == PROF_KIND_VARIANT
                                 ? prof_merge_find_by_name(by_name, node->parent)
                                 : prof_tree_find(by_name, by_name->top, node->root->kind,
                                                  prof_track_group_name(node->root));
    return prof_tree_find(by_name, parent, node->kind, node->name);
}

#include "core/formats/snapshot-merger.h"

#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"
#include "snapshot/analysis/merge.h"
#include "snapshot/analysis/overhead-share.h"
#include "snapshot/analysis/ranks.h"

#include <glib/gi18n.h>

struct ProfSnapshotMerger {
    gboolean merges_runs;
    ProfSnapshot *result;
    ProfRun **last_run;
    guint run_count;
    GHashTable *ids;
    GHashTable *roots;  /* if runs are merged: the tracks, by program, kind and name */
    GHashTable *ranks;  /* the set of ranks seen, each stored as rank + 1 */
    GHashTable *builds; /* if runs are merged: the set of those that the current run has made */
    int last_rank;
    gboolean has_scattered_rank;
};

ProfSnapshotMerger *prof_snapshot_merger_new(gboolean merges_runs)
{
    ProfSnapshot *result = prof_abort_if_null(prof_snapshot_new());
    ProfSnapshotMerger merger = {merges_runs,
                                 result,
                                 &result->runs,
                                 0,
                                 g_hash_table_new(g_str_hash, g_str_equal),
                                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                 g_hash_table_new(NULL, NULL),
                                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                 -1,
                                 FALSE};
    return g_memdup2(&merger, sizeof merger);
}

void prof_snapshot_merger_free(ProfSnapshotMerger *merger)
{
    g_hash_table_unref(merger->ids);
    g_hash_table_unref(merger->roots);
    g_hash_table_unref(merger->ranks);
    g_hash_table_unref(merger->builds);
    prof_snapshot_free(merger->result);
    g_free(merger);
}

gboolean prof_snapshot_merger_has_run(const ProfSnapshotMerger *merger, const ProfRun *run)
{
    return *run->id && g_hash_table_contains(merger->ids, run->id);
}

guint prof_snapshot_merger_count_runs(const ProfSnapshotMerger *merger)
{
    return merger->run_count;
}

const ProfRun *prof_snapshot_merger_get_first_run(const ProfSnapshotMerger *merger)
{
    return merger->result->runs;
}

static void add_calls(const ProfSnapshotMerger *self, ProfNode *into, const ProfNode *from)
{
    ProfNodeFields calls = prof_node_fields(from);
    calls.origin_count = self->merges_runs ? 0 : calls.origin_count;
    g_autofree ProfOrigin *origins = g_new(ProfOrigin, calls.origin_count);
    for (size_t i = 0; i < calls.origin_count; i++)
        origins[i] = (ProfOrigin){self->run_count, calls.origins[i].node};
    calls.origins = origins;
    prof_abort_if_false(prof_node_merge_fields(into, &calls));
}

/* A build that each process makes once is no repeat, which their sum alone could not show. */
static void count_builder(ProfSnapshotMerger *self, ProfNode *build)
{
    const char *devices = build->parent == build->root ? "" : build->parent->name;
    if (!g_hash_table_add(self->builds, g_strdup_printf("%s\xFF%s", devices, build->name)))
        return;
    ProfNodeDetails *details = prof_abort_if_null(prof_node_edit_details(build));
    details->builders++;
}

/* Returns the overhead that the children add to `from`, if runs are merged. */
static double add_children(ProfSnapshotMerger *self, ProfNode *into, ProfNode *from)
{
    double overhead = 0;
    for (ProfNode *child = from->first_child; child; child = child->next_sibling) {

        ProfNode *merged = prof_abort_if_null(
            prof_tree_child(self->result->tracks, into, child->kind, child->name));
        add_calls(self, merged, child);
        if (self->merges_runs && child->kind == PROF_KIND_BUILD && child->figures->count > 0)
            count_builder(self, merged);
        double inner = add_children(self, merged, child);
        if (self->merges_runs)
            prof_abort_if_false(prof_overhead_charge(merged, child, inner, &overhead));
    }
    return overhead;
}

static void add_track(ProfSnapshotMerger *self, ProfNode *track)
{
    const char *name = self->merges_runs ? prof_track_merged_name(track) : track->name;
    g_autofree char *key =
        self->merges_runs
            ? g_strdup_printf("%s\xFF%d %s", prof_node_run(track)->program, track->kind, name)
            : NULL;
    ProfNode *root = key ? g_hash_table_lookup(self->roots, key) : NULL;
    if (!root) {
        ProfTree *tree = self->result->tracks;
        root = prof_abort_if_null(prof_tree_append(tree, tree->top, track->kind, name));
        prof_abort_if_false(prof_node_set_track(root, prof_node_details(track)->track));
        if (key)
            g_hash_table_insert(self->roots, g_steal_pointer(&key), root);
    }
    if (self->merges_runs)
        prof_abort_if_false(prof_track_add_capacity(root, track));
    add_calls(self, root, track);
    add_children(self, root, track);
}

static void add_balance(ProfSnapshotMerger *self, const ProfRun *run, const ProfNode *track)
{
    if (self->merges_runs)
        prof_abort_if_false(prof_ranks_add_run(&self->result->ranks, run, track));
    if (run->rank < 0)
        return;
    gboolean is_new = g_hash_table_add(self->ranks, GUINT_TO_POINTER((guint)run->rank + 1));
    self->has_scattered_rank |= self->merges_runs && !is_new && run->rank != self->last_rank;
    self->last_rank = run->rank;
}

gboolean prof_snapshot_merger_has_scattered_rank(const ProfSnapshotMerger *merger)
{
    return merger->has_scattered_rank;
}

int prof_snapshot_merger_find_missing_rank(const ProfSnapshotMerger *merger)
{
    guint count = g_hash_table_size(merger->ranks);
    for (guint rank = 0; count > 1 && rank < count; rank++)
        if (!g_hash_table_contains(merger->ranks, GUINT_TO_POINTER(rank + 1)))
            return (int)rank;
    return -1;
}

gboolean prof_snapshot_merger_add(ProfSnapshotMerger *self, ProfSnapshot *owned_part,
                                  const guint8 *is_wanted, GError **error)
{
    g_autoptr(ProfSnapshot) part = owned_part;
    ProfNode *track = part->tracks->top->first_child;
    /* Stealing the first snapshot's tree saves the memory of a copy, for a single large file. */
    gboolean steals_tree = !self->merges_runs && self->run_count == 0;
    guint run_index = 0;
    for (const ProfRun *run = part->runs; run; run = run->next)
        steals_tree = steals_tree && is_wanted[run_index++];
    if (steals_tree) {
        prof_tree_unref(self->result->tracks);
        self->result->tracks = g_steal_pointer(&part->tracks);
    }
    for (ProfRun **link = &part->runs, *run; (run = *link); is_wanted++) {
        g_hash_table_remove_all(self->builds);
        if (*is_wanted)
            add_balance(self, run, track);
        for (; track && prof_node_run(track) == run; track = track->next_sibling)
            if (*is_wanted && !steals_tree)
                add_track(self, track);
        if (!*is_wanted) {
            link = &run->next;
            continue;
        }
        *link = g_steal_pointer(&run->next);
        *self->last_run = run;
        self->last_run = &run->next;
        self->run_count++;
        g_hash_table_add(self->ids, run->id);
    }
    return (self->result->tracks->node_count <= (size_t)PROF_MAX_MERGED_PATHS &&
            self->run_count <= PROF_MAX_RUNS) ||
           prof_set_invalid_data(error, _("with it there are more than %d paths or %d runs"),
                                 PROF_MAX_MERGED_PATHS, PROF_MAX_RUNS);
}

ProfSnapshot *prof_snapshot_merger_finish(ProfSnapshotMerger *self)
{
    self->result->has_merged_runs = self->merges_runs;
    prof_node_add_up(self->result->tracks->top);
    if (!self->merges_runs)
        prof_abort_if_false(prof_ranks_add_all(self->result));
    return g_steal_pointer(&self->result);
}

#include "support/made-up-samples.h"

#include "base/hash.h"
#include "segment/ticks.h"
#include "support/calls.h"

static ProfNode *obtain_path(ProfSnapshot *snapshot, const char *path)
{
    ProfTree *tree = snapshot->tracks;
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    ProfNode *node = prof_tree_child(tree, tree->top, PROF_KIND_THREAD, names[0]);
    if (!prof_node_run(node))
        prof_node_set_track(node, (ProfTrackInfo){snapshot->runs, names[0], 1});
    for (GStrv name = names + 1; *name; name++) {
        ProfKind kind = **name == '~'   ? PROF_KIND_FUNCTION
                        : **name == '@' ? PROF_KIND_LINE
                                        : PROF_KIND_ZONE;
        node = prof_tree_child(tree, node, kind, *name + (kind != PROF_KIND_ZONE));
    }
    return node;
}

static void add_entry(ProfSnapshot *snapshot, const char *entry)
{
    g_auto(GStrv) parts = g_strsplit_set(entry, ":=", -1);
    ProfNode *node = obtain_path(snapshot, parts[0]);
    uint64_t ms = g_ascii_strtoull(strchr(entry, '=') + 1, NULL, 10);
    ProfFigures sum = {.count = ms, .total = (ProfU128)ms * MS, .missing = PROF_MISSING_ANY};
    ProfNodeData *data = prof_node_edit_data(node);
    if (parts[2]) {
        sum.count = node->figures->count + node->figures->open_calls;
        sum.inexact = true;
        prof_node_merge_metric(node, &(ProfMetric){.figures = sum, .name = parts[1], .unit = "ns"});
    } else if (prof_kind_is_sampled(node->kind)) {
        data->figures = sum;
    } else {
        data->only_origin.node = prof_hash_text(parts[0]) | 1;
        if (g_str_has_suffix(entry, "+"))
            data->figures = (ProfFigures){.open = sum.total, .open_calls = 1};
        else
            add_call(&data->figures, ms * MS, PROF_PRECISION_ZONE);
    }
}

ProfSnapshot *made_up_samples(const char *entries)
{
    ProfSnapshot *snapshot = prof_snapshot_new();
    snapshot->runs = prof_run_copy(&(ProfRun){.program = "made-up",
                                              .pid = 7,
                                              .rank = -1,
                                              .state = PROF_RUN_EXITED,
                                              .clock = PROF_CLOCK_MONOTONIC,
                                              .sample_source = PROF_SAMPLED_BY_TIMER,
                                              .elapsed = 2 * PROF_NS_PER_SECOND,
                                              .end_ticks = 2 * PROF_NS_PER_SECOND,
                                              .tick_rate = UINT64_C(1) << PROF_RATE_SHIFT});
    g_auto(GStrv) all = g_strsplit(entries, " ", -1);
    for (GStrv entry = all; *entry; entry++)
        add_entry(snapshot, *entry);
    prof_node_add_up(snapshot->tracks->top);
    return snapshot;
}

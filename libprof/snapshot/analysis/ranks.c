#include "snapshot/analysis/ranks.h"

#include <stdlib.h>

/* The ranks tree has two sorts of root: those of a tree by name, and a PROGRAM node for each
 * program, which holds the program's tree by path. A PROGRAM node's figures are the count, min and
 * max of its rank numbers. In the other nodes, `time` is that of the rank added last, and the
 * balance's `mean` is a sum until set_balances() divides it. */
#define PROGRAM PROF_KIND_PATH

static bool add_time(ProfNode *sum, const ProfNode *node)
{
    ProfNodeDetails *details = prof_node_edit_details(sum);
    if (!details)
        return false;
    const ProfRun *run = prof_node_run(node);
    sum->time = (details->run && details->run->rank == run->rank ? sum->time : 0) + node->time;
    details->run = run;
    details->balance.mean += (double)node->time;
    if ((double)sum->time > details->balance.max) {
        details->balance.max = (double)sum->time;
        details->balance.slowest = run;
    }
    return true;
}

static bool add_node(ProfTree *ranks, ProfNode *by_path, ProfNode *names, const ProfNode *node)
{
    bool is_named = node != node->root && node->kind != PROF_KIND_PATH;
    ProfNode *by_name = is_named ? prof_tree_child(ranks, names, node->kind, node->name) : names;
    if (!by_path || !by_name)
        return false;
    /* A recursive zone counts once. */
    bool ok = (by_name->visits++ > 0 || add_time(by_name, node)) && add_time(by_path, node);
    PROF_FOR_EACH_CHILD (child, node)
        ok = ok && add_node(ranks, prof_tree_child(ranks, by_path, child->kind, child->name),
                            child->kind == PROF_KIND_VARIANT ? by_name : names, child);
    by_name->visits--;
    return ok;
}

bool prof_ranks_add_run(ProfTree **ranks, const ProfRun *run, const ProfNode *track)
{
    if (run->rank < 0)
        return true;
    ProfTree *tree = *ranks = *ranks ? *ranks : prof_tree_new(NULL);
    ProfNode *program = tree ? prof_tree_child(tree, tree->top, PROGRAM, run->program) : NULL;
    ProfNodeDetails *latest = program ? prof_node_edit_details(program) : NULL;
    if (!latest)
        return false;
    ProfNodeFields rank = {
        .figures = {.count = 1, .min = (uint64_t)run->rank, .max = (uint64_t)run->rank}};
    bool ok =
        (latest->run && latest->run->rank == run->rank) || prof_node_merge_fields(program, &rank);
    latest->run = run;
    for (; ok && track && prof_node_run(track) == run; track = track->next_sibling)
        ok = add_node(
            tree, prof_tree_child(tree, program, track->kind, prof_track_merged_name(track)),
            prof_tree_child(tree, tree->top, track->kind, prof_track_group_name(track)), track);
    return ok;
}

typedef struct {
    const ProfRun *run;
    const ProfNode *track;
} RankedRun;

static int compare_ranks(const void *a, const void *b)
{
    return ((const RankedRun *)a)->run->rank - ((const RankedRun *)b)->run->rank;
}

bool prof_ranks_add_all(ProfSnapshot *snapshot)
{
    size_t count = 0;
    for (const ProfRun *run = snapshot->runs; run; run = run->next)
        count += run->rank >= 0;
    RankedRun *ranked_runs = count > 0 ? calloc(count, sizeof *ranked_runs) : NULL,
              *next = ranked_runs;
    if (!ranked_runs)
        return count == 0;
    const ProfNode *track = snapshot->tracks->top->first_child;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        if (run->rank >= 0)
            *next++ = (RankedRun){run, track};
        while (track && prof_node_run(track) == run)
            track = track->next_sibling;
    }
    qsort(ranked_runs, count, sizeof *ranked_runs, compare_ranks);
    bool ok = true;
    for (const RankedRun *each = ranked_runs; ok && each < next; each++)
        ok = prof_ranks_add_run(&snapshot->ranks, each->run, each->track);
    free(ranked_runs);
    return ok;
}

static bool set_balances(const ProfTree *ranks, ProfNode *node, const ProfNode *sum)
{
    if (!sum)
        return true;
    ProfBalance balance = prof_node_details(sum)->balance;
    const ProfNode *program =
        balance.slowest ? prof_tree_find(ranks, ranks->top, PROGRAM, balance.slowest->program)
                        : NULL;
    /* Repeats of a job with one task are all rank 0. */
    if (program && program->figures->min < program->figures->max) {
        ProfNodeDetails *details = prof_node_edit_details(node);
        if (!details)
            return false;
        details->balance = balance;
        details->balance.mean /= (double)program->figures->count;
    }
    ProfNode *child = node->first_child;
    while (child &&
           set_balances(ranks, child, prof_tree_find(ranks, sum, child->kind, child->name)))
        child = child->next_sibling;
    return !child;
}

bool prof_ranks_mark_paths(const ProfTree *ranks, ProfNode *root, const ProfNode *track)
{
    const ProfNode *program =
        prof_tree_find(ranks, ranks->top, PROGRAM, prof_node_run(track)->program);
    return set_balances(ranks, root,
                        prof_tree_find(ranks, program, track->kind, prof_track_merged_name(track)));
}

bool prof_ranks_mark_names(const ProfTree *ranks, ProfNode *root)
{
    return set_balances(ranks, root, prof_tree_find(ranks, ranks->top, root->kind, root->name));
}

#include "snapshot/analysis/ranks.h"

#include "snapshot/analysis/merge.h"

#include <stdlib.h>

/* The tree's roots are those of a tree by name, and a node for each program, with its tree by path
 * inside. A program's figures are of its ranks' numbers. Below, `time` is the latest rank's, and
 * the balance's `mean` is still a sum. */
#define PROGRAM PROF_KIND_PATH

static void add_time(ProfNode *sum, const ProfRun *run, ProfU128 time)
{
    sum->time = (sum->run && sum->run->rank == run->rank ? sum->time : 0) + time;
    sum->run = run;
    sum->balance.mean += (double)time;
    if ((double)sum->time > sum->balance.most) {
        sum->balance.most = (double)sum->time;
        sum->balance.slowest = run;
    }
}

static bool add_node(ProfTree *ranks, ProfNode *by_path, ProfNode *names, const ProfNode *node)
{
    bool is_named = node != node->root && node->kind != PROF_KIND_PATH;
    ProfNode *by_name = is_named ? prof_tree_child(ranks, names, node->kind, node->name) : names;
    if (!by_path || !by_name)
        return false;
    add_time(by_path, node->root->run, node->time);
    /* A recursive zone counts once. */
    if (by_name->visits++ == 0)
        add_time(by_name, node->root->run, node->time);
    bool ok = true;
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
    ProfTree *tree = *ranks = *ranks ? *ranks : prof_tree_new();
    ProfNode *program = tree ? prof_tree_child(tree, tree->top, PROGRAM, run->program) : NULL;
    ProfFigures rank = {.count = 1, .min = (uint64_t)run->rank, .max = (uint64_t)run->rank};
    bool is_known = program && program->run && program->run->rank == run->rank;
    bool ok = is_known || (program && prof_figures_merge(&program->figures, &rank));
    if (ok)
        program->run = run;
    for (; ok && track && track->run == run; track = track->next_sibling)
        ok = add_node(
            tree, prof_tree_child(tree, program, track->kind, prof_merge_track_name(track)),
            prof_tree_child(tree, tree->top, track->kind, prof_merge_group_name(track)), track);
    return ok;
}

typedef struct {
    const ProfRun *run;
    const ProfNode *track;
} Member;

static int compare_ranks(const void *a, const void *b)
{
    return ((const Member *)a)->run->rank - ((const Member *)b)->run->rank;
}

bool prof_ranks_gather(ProfSnapshot *snapshot)
{
    size_t count = 0;
    for (const ProfRun *run = snapshot->runs; run; run = run->next)
        count += run->rank >= 0;
    Member *members = count > 0 ? calloc(count, sizeof *members) : NULL, *next = members;
    if (!members)
        return count == 0;
    const ProfNode *track = snapshot->tracks->top->first_child;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        if (run->rank >= 0)
            *next++ = (Member){run, track};
        while (track && track->run == run)
            track = track->next_sibling;
    }
    qsort(members, count, sizeof *members, compare_ranks);
    bool ok = true;
    for (const Member *each = members; ok && each < next; each++)
        ok = prof_ranks_add_run(&snapshot->ranks, each->run, each->track);
    free(members);
    return ok;
}

static void mark(const ProfTree *ranks, ProfNode *node, const ProfNode *sum)
{
    if (!sum)
        return;
    const ProfRun *slowest = sum->balance.slowest;
    const ProfNode *program =
        slowest ? prof_tree_find(ranks, ranks->top, PROGRAM, slowest->program) : NULL;
    /* Repeats of a job with one task are all rank 0. */
    if (program && program->figures.min < program->figures.max) {
        node->balance = sum->balance;
        node->balance.mean /= (double)program->figures.count;
    }
    for (ProfNode *child = node->first_child; child; child = child->next_sibling)
        mark(ranks, child, prof_tree_find(ranks, sum, child->kind, child->name));
}

void prof_ranks_mark_paths(const ProfTree *ranks, ProfNode *root, const ProfNode *track)
{
    const ProfNode *program = prof_tree_find(ranks, ranks->top, PROGRAM, track->run->program);
    mark(ranks, root, prof_tree_find(ranks, program, track->kind, prof_merge_track_name(track)));
}

void prof_ranks_mark_names(const ProfTree *ranks, ProfNode *root)
{
    mark(ranks, root, prof_tree_find(ranks, ranks->top, root->kind, root->name));
}

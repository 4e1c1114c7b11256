#include "snapshot/analysis/ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The tree has four sorts of root: those of a tree by name; a PROGRAM node for each program, which
 * holds the program's tree by path; a LABEL for each thread, which keeps its text; and an MPI_TIME
 * for each rank. A PROGRAM node's figures are the count, min and max of its rank numbers. In the
 * other nodes, the balance's `mean` is a sum until set_balances() divides it. */
#define PROGRAM PROF_KIND_PATH
#define LABEL PROF_KIND_VARIANT
#define MPI_TIME PROF_KIND_SPAN

/* A node's sums for the rank, the run and the thread that were added last. */
typedef struct {
    const ProfRun *ranked_run, *run, *worst_run;
    double of_rank, of_thread;
    uint32_t track;
    ProfThreadBalance threads;
} Sums;

typedef struct {
    ProfTree *tree;
    const ProfNode *track;
    const char *label; /* NULL if the track is not one of several threads */
} Adding;

static void add_to_ranks(ProfBalance *balance, Sums *sums, const ProfRun *run, double time)
{
    sums->of_rank =
        (sums->ranked_run && sums->ranked_run->rank == run->rank ? sums->of_rank : 0) + time;
    sums->ranked_run = run;
    balance->mean += time;
    if (sums->of_rank > balance->max) {
        balance->max = sums->of_rank;
        balance->slowest = run;
    }
}

static void add_to_threads(ProfThreadBalance *worst, Sums *sums, const Adding *adding, double time)
{
    ProfTrackInfo track = prof_node_details(adding->track)->track;
    uint32_t threads = track.threads > 0 ? track.threads : 1;
    if (sums->run != track.run)
        sums->threads = (ProfThreadBalance){0};
    if (sums->run != track.run || sums->track != adding->track->number) {
        sums->of_thread = 0;
        sums->threads.count += threads;
    }
    sums->run = track.run;
    sums->track = adding->track->number;
    sums->threads.sum += time;
    sums->of_thread += time / threads;
    if (sums->of_thread >= sums->threads.max) {
        sums->threads.max = sums->of_thread;
        sums->threads.slowest = adding->label;
    }
    if (sums->worst_run == track.run || sums->threads.max > worst->max) {
        *worst = sums->threads;
        sums->worst_run = track.run;
    }
}

static bool add_time(const Adding *adding, ProfNode *sum, const ProfNode *node)
{
    ProfNodeDetails *details = prof_node_edit_details(sum);
    Sums *sums = prof_node_scratch(sum, sizeof *sums);
    if (!details || !sums)
        return false;
    if (prof_node_run(node)->rank >= 0)
        add_to_ranks(&details->balance, sums, prof_node_run(node), (double)node->time);
    if (adding->label)
        add_to_threads(&details->threads, sums, adding, (double)node->time);
    return true;
}

/* `by_path` is NULL if it is not needed. */
static bool add_node(const Adding *adding, ProfNode *by_path, ProfNode *names, const ProfNode *node)
{
    bool is_named = node != node->root && node->kind != PROF_KIND_PATH &&
                    (node->kind != PROF_KIND_ZONE || prof_node_has_calls(node));
    ProfNode *by_name =
        is_named ? prof_tree_child(adding->tree, names, node->kind, node->name) : names;
    if (!by_name)
        return false;
    /* A recursive zone counts once. */
    bool ok = (by_name->visits++ > 0 || add_time(adding, by_name, node)) &&
              (!by_path || add_time(adding, by_path, node));
    PROF_FOR_EACH_CHILD (child, node) {
        if (prof_kind_is_tally(child->kind) || prof_kind_is_sampled(child->kind))
            continue;
        ProfNode *inner = prof_tree_child(adding->tree, by_path, child->kind, child->name);
        ok = ok && (inner || !by_path) &&
             add_node(adding, inner, child->kind == PROF_KIND_VARIANT ? by_name : names, child);
    }
    by_name->visits--;
    return ok;
}

#define FOR_EACH_TRACK(track, first, run)                                             \
    for (const ProfNode *(track) = (first); (track) && prof_node_run(track) == (run); \
         (track) = (track)->next_sibling)

static bool has_several_threads(const ProfRun *run, const ProfNode *first)
{
    unsigned count = 0;
    FOR_EACH_TRACK (track, first, run)
        count += (track->kind == PROF_KIND_THREAD) + (prof_node_details(track)->track.threads > 1);
    return count > 1;
}

static bool count_rank(ProfNode *program, const ProfRun *run)
{
    Sums *latest = prof_node_scratch(program, sizeof *latest);
    ProfNodeFields rank = {
        .figures = {.count = 1, .min = (uint64_t)run->rank, .max = (uint64_t)run->rank}};
    if (!latest)
        return false;
    bool is_counted = latest->ranked_run && latest->ranked_run->rank == run->rank;
    latest->ranked_run = run;
    return is_counted || prof_node_merge_fields(program, &rank);
}

static bool add_track(ProfTree *tree, ProfNode *program, const ProfNode *track,
                      bool is_one_of_several)
{
    const ProfNode *label =
        is_one_of_several ? prof_tree_child(tree, tree->top, LABEL, track->name) : NULL;
    return (label || !is_one_of_several) &&
           add_node(&(Adding){tree, track, label ? label->name : NULL},
                    prof_tree_find(tree, program, track->kind, prof_track_merged_name(track)),
                    prof_tree_child(tree, tree->top, track->kind, prof_track_group_name(track)),
                    track);
}

/* A large tree that is one thread's alone then costs nothing here. */
static bool needs_tree_by_path(const ProfNode *track)
{
    return prof_node_run(track)->rank >= 0 || prof_node_details(track)->track.threads > 1 ||
           strcmp(track->name, prof_track_merged_name(track)) != 0;
}

bool prof_node_is_mpi_exchange(const ProfNode *node)
{
    const char *name = node->name;
    return node->kind == PROF_KIND_ZONE && strncmp(name, "MPI_", strlen("MPI_")) == 0 &&
           strncmp(name, "MPI_Init", strlen("MPI_Init")) != 0 && strcmp(name, "MPI_Finalize") != 0;
}

static bool add_mpi_time(ProfTree *tree, const ProfRun *run, const ProfNode *first)
{
    double time = 0;
    for (const ProfNode *node = first; node && prof_node_run(node) == run;
         node = prof_node_next(node))
        time += prof_node_is_mpi_exchange(node) ? (double)node->self : 0;
    char rank[16];
    snprintf(rank, sizeof rank, "%d", run->rank);
    ProfNode *sum = time > 0 ? prof_tree_child(tree, tree->top, MPI_TIME, rank) : NULL;
    ProfNodeDetails *details = sum ? prof_node_edit_details(sum) : NULL;
    if (details)
        details->balance =
            (ProfBalance){run, details->balance.max + time, details->balance.mean + 1};
    return details || time == 0;
}

ProfMpiTimes prof_ranks_mpi_times(const ProfTree *ranks)
{
    ProfMpiTimes times = {0};
    unsigned count = 0;
    for (const ProfNode *sum = ranks ? ranks->top->first_child : NULL; sum;
         sum = sum->next_sibling) {
        if (sum->kind != MPI_TIME)
            continue;
        /* Its `mean` counts the runs, since a job may have been repeated. */
        ProfBalance own = prof_node_details(sum)->balance;
        times.mean += own.max / own.mean;
        if (count++ == 0 || own.max / own.mean < times.least)
            times = (ProfMpiTimes){own.slowest, own.max / own.mean, times.mean};
    }
    return count > 1 ? (ProfMpiTimes){times.quickest, times.least, times.mean / count}
                     : (ProfMpiTimes){0};
}

bool prof_ranks_add_run(ProfTree **ranks, const ProfRun *run, const ProfNode *first)
{
    bool has_threads = has_several_threads(run, first);
    if (run->rank < 0 && !has_threads)
        return true;
    ProfTree *tree = *ranks = *ranks ? *ranks : prof_tree_new(NULL);
    ProfNode *program = tree ? prof_tree_child(tree, tree->top, PROGRAM, run->program) : NULL;
    bool ok =
        program && (run->rank < 0 || (count_rank(program, run) && add_mpi_time(tree, run, first)));
    FOR_EACH_TRACK (track, first, run)
        ok = ok && (!needs_tree_by_path(track) ||
                    prof_tree_child(tree, program, track->kind, prof_track_merged_name(track)));
    FOR_EACH_TRACK (track, first, run) {
        bool is_one_of_several = has_threads && track->kind == PROF_KIND_THREAD;
        ok = ok && ((run->rank < 0 && !is_one_of_several) ||
                    add_track(tree, program, track, is_one_of_several));
    }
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
        count++;
    RankedRun *ranked_runs = count > 0 ? calloc(count, sizeof *ranked_runs) : NULL,
              *next = ranked_runs;
    if (!ranked_runs)
        return count == 0;
    const ProfNode *track = snapshot->tracks->top->first_child;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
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
    if (prof_node_details(sum)->threads.count > 1) {
        ProfNodeDetails *details = prof_node_edit_details(node);
        if (!details)
            return false;
        details->threads = prof_node_details(sum)->threads;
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

#include "core/findings/findings.h"

#include "core/base/out-of-memory.h"
#include "core/findings/rule.h"
#include "snapshot/analysis/merge.h"

/* Less than this is within the noise of any machine. */
#define LEAST_NS 10e6
#define MAX_OF_ONE_RULE 2
#define LEAST_WORKING_SHARE 0.25

/* A plain mistake is worth telling at a smaller share of the run than what may be its nature. */
static const struct {
    const char *id;
    void (*find)(ProfRule *rule);
    double least_share;
    gboolean is_of_zones; /* a server that mostly idles is judged by the time that it works */
} rules[] = {
    {"failed-calls", prof_find_failed_calls, 0, FALSE},
    {"unreleased-memory", prof_find_unreleased_memory, 0, FALSE},
    {"repeated-build", prof_find_repeated_build, 0.005, FALSE},
    {"small-transfers", prof_find_small_transfers, 0.01, FALSE},
    {"small-work-group", prof_find_small_work_group, 0.01, FALSE},
    {"device-idle", prof_find_device_idle, 0.05, FALSE},
    {"lock-contention", prof_find_lock_contention, 0.05, TRUE},
    {"allocation", prof_find_allocation, 0.05, TRUE},
    {"warm-up", prof_find_warm_up, 0.1, FALSE},
    {"tail", prof_find_tail, 0.05, TRUE},
    {"imbalance", prof_find_imbalance, 0.1, FALSE},
    {"hot-function", prof_find_hot_function, 0.05, TRUE},
    {"overhead", prof_find_overhead, 0.1, FALSE},
};

static int compare_findings(gconstpointer a, gconstpointer b)
{
    double first = (*(ProfFinding *const *)a)->at_stake,
           second = (*(ProfFinding *const *)b)->at_stake;
    if (isnan(first) || isnan(second))
        return !isnan(first) - !isnan(second);
    return (first < second) - (first > second);
}

static double sum_builds(const ProfNode *node)
{
    double sum = 0;
    PROF_FOR_EACH_CHILD (child, node)
        if (child->kind == PROF_KIND_BUILD)
            sum += (double)child->figures->total + sum_builds(child);
    return sum;
}

/* A first build is left out, so that findings do not depend on what a driver has cached. */
static double measure_wall(const ProfAnalyses *of)
{
    const ProfBuilds *builds = of->builds;
    const ProfNode *track = of->snapshot->tracks->top->first_child;
    double wall = 0, runs = 0, firsts = builds->time - builds->repeated_time;
    for (const ProfRun *run = of->snapshot->runs; run; run = run->next)
        runs++;
    for (const ProfRun *run = of->snapshot->runs; run; run = run->next) {
        double built = 0;
        for (; track && builds->time > 0 && prof_node_run(track) == run;
             track = track->next_sibling)
            built += sum_builds(track);
        double share = of->snapshot->has_merged_runs ? 1 / runs : built / fmax(builds->time, 1);
        wall = fmax(wall, run->lacks_elapsed ? 0 : (double)run->elapsed - share * firsts);
    }
    PROF_FOR_EACH_CHILD (root, of->by_path->top)
        if (isnan(prof_track_capacity(root).wall))
            wall = fmax(wall, (double)root->time / MAX(prof_track_capacity(root).count, 1));
    return wall;
}

/* For one thread of the busiest group. */
static double measure_work(const ProfTree *by_path, double wall)
{
    double most = LEAST_WORKING_SHARE * wall;
    PROF_FOR_EACH_CHILD (root, by_path->top)
        most = fmax(most, (double)prof_root_whole(root) / MAX(prof_track_capacity(root).count, 1));
    return fmin(most, wall);
}

static GPtrArray *apply_rules(const ProfAnalyses *of)
{
    GPtrArray *findings = g_ptr_array_new_with_free_func(prof_finding_unref);
    ProfRule rule = {.of = *of,
                     .wall = measure_wall(of),
                     .names_programs = prof_merge_names_programs(of->snapshot, false)};
    double work = measure_work(of->by_path, rule.wall);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        rule.id = rules[i].id;
        rule.least =
            fmax(LEAST_NS, rules[i].least_share * (rules[i].is_of_zones ? work : rule.wall));
        rule.found = g_ptr_array_new_with_free_func(prof_finding_unref);
        rules[i].find(&rule);
        g_ptr_array_sort(rule.found, compare_findings);
        g_ptr_array_set_size(rule.found, (int)MIN(rule.found->len, MAX_OF_ONE_RULE));
        g_ptr_array_extend_and_steal(findings, rule.found);
    }
    g_ptr_array_sort(findings, compare_findings);
    return findings;
}

GPtrArray *prof_findings_list(ProfAnalyses of)
{
    const ProfSnapshot *snapshot = of.snapshot;
    ProfTree *by_path = NULL, *by_name = NULL, *tallies = NULL;
    ProfBuilds builds = {0};
    ProfCulprits lock_waits = {0}, allocations = {0};
    if (!of.by_path)
        of.by_path = by_path = prof_abort_if_null(prof_merge_by_path(snapshot, NULL));
    if (!of.by_name)
        of.by_name = by_name = prof_abort_if_null(prof_merge_by_name(of.by_path, NULL));
    if (!of.tallies)
        of.tallies = tallies = prof_abort_if_null(prof_merge_tallies(snapshot));
    if (!of.builds) {
        prof_abort_if_false(prof_builds_collect(&builds, snapshot));
        of.builds = &builds;
    }
    if (!of.lock_waits || !of.allocations) {
        prof_abort_if_false(
            prof_culprits_of_locks(&lock_waits, snapshot, (ProfCulpritFilter){0}) &&
            prof_culprits_of_allocations(&allocations, snapshot, (ProfCulpritFilter){0}));
        of.lock_waits = &lock_waits;
        of.allocations = &allocations;
    }
    GPtrArray *findings = apply_rules(&of);
    prof_culprits_clear(&allocations);
    prof_culprits_clear(&lock_waits);
    prof_builds_clear(&builds);
    prof_tree_unref(tallies);
    prof_tree_unref(by_name);
    prof_tree_unref(by_path);
    return findings;
}

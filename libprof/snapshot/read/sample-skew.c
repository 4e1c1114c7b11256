#include "snapshot/read/sample-skew.h"

#include "snapshot/model/run.h"
#include "snapshot/model/self-time.h"

#include <math.h>

#define STANDARD_ERRORS 3
#define LEAST_EXCESS_SHARE 0.2
#define LEAST_EXCESS_SAMPLES 10

static uint64_t count_excess(const ProfNode *zone)
{
    double samples = 0, sampled = (double)prof_node_sum_of_functions(zone);
    PROF_FOR_EACH_CHILD (child, zone)
        samples += child->kind == PROF_KIND_FUNCTION ? (double)child->figures->count : 0;
    if (sampled <= (double)zone->self)
        return 0;
    double due = samples * (double)zone->self / sampled;
    double doubt = fmax(STANDARD_ERRORS * sqrt(due), LEAST_EXCESS_SHARE * due);
    return samples - due > doubt + LEAST_EXCESS_SAMPLES ? (uint64_t)(samples - due) : 0;
}

bool prof_sample_skew_find(ProfRun *run, const ProfNode *root)
{
    bool ok = true;
    for (const ProfNode *node = root; ok && node && node->root == root;
         node = prof_node_next(node)) {
        uint64_t excess =
            node->kind == PROF_KIND_ZONE && prof_node_knows_self(node) ? count_excess(node) : 0;
        ok = excess == 0 || prof_run_add_loss(run, PROF_LOSS_SAMPLE_SKEWED, node->name, excess);
    }
    return ok;
}

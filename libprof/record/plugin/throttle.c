#include "record/plugin/throttle.h"

#include "record/run/descriptions.h"
#include "record/store/names.h"
#include "record/zones/gate.h"

/* Each batch is judged afresh, since a function gets quicker as those inside it are throttled. */
#define SAMPLES_PER_VERDICT 128

/* A zone's known cost leaves out the hooks, of this function and of those inside it. */
#define MAX_MEAN_IN_COSTS 6

void prof_throttle_add_sample(ProfTimedFunction *function, uint64_t ns)
{
    prof_add(function->sampled_ns, ns);
    if (prof_add(function->sampled_calls, 1) % SAMPLES_PER_VERDICT != 0)
        return;
    uint64_t mean = prof_exchange(function->sampled_ns, 0) / SAMPLES_PER_VERDICT;
    if (mean >= MAX_MEAN_IN_COSTS * (uint64_t)prof_header()->overhead.around ||
        !prof_gate_enter(PROF_ENTER_ENDING))
        return;
    if (prof_descriptions_set(prof_name_intern(function->site.name), PROF_THROTTLED))
        prof_store(function->is_throttled, true);
    prof_gate_leave();
}

bool prof_private_function_is_open(const ProfTimedFunction *function)
{
    if (!prof_gate_enter(PROF_ENTER_ENDING))
        return true;
    ProfRef name = prof_name_find(function->site.name);
    bool is_open = false;
    for (ProfRef at = prof_acquire(prof_header()->first_track); at && !is_open;) {
        const ProfSegTrack *track = prof_at(at);
        for (ProfRef ref = track->root; ref && !is_open;) {
            const ProfSegNode *node = prof_at(ref);
            is_open = prof_seg_node_name(node) == name && prof_node_is_zone_time(node) &&
                      prof_load(node->open_since);
            ref = prof_acquire(node->next);
        }
        at = prof_acquire(track->next);
    }
    prof_gate_leave();
    return is_open;
}

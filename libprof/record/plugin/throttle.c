#include "record/plugin/throttle.h"

#include "record/run/descriptions.h"
#include "record/run/overhead.h"
#include "record/store/names.h"
#include "record/zones/gate.h"

/* Each batch is judged afresh, since a function gets quicker as those inside it are throttled. */
#define SAMPLES_PER_VERDICT 128

/* A zone's known cost leaves out the hooks, of this function and of those inside it. */
#define MAX_MEAN_IN_COSTS 6

#define DESCRIPTION "too short: only its first calls were timed"

/* Goes through every thread's nodes of the function, and returns whether any is open. */
static bool visit_nodes(const char *function, uint8_t flags_to_set)
{
    ProfRef name = prof_name_find(function);
    bool is_open = false;
    for (ProfRef at = prof_acquire(prof_header()->first_track); at;) {
        const ProfSegTrack *track = prof_at(at);
        for (ProfRef ref = track->root; ref;) {
            ProfSegNode *node = prof_at(ref);
            if (prof_seg_node_name(node) == name && node->kind == PROF_KIND_ZONE) {
                is_open |= !node->metric && prof_load(node->open_since);
                if (flags_to_set)
                    prof_set_bits(node->flags, flags_to_set);
            }
            ref = prof_acquire(node->next);
        }
        at = prof_acquire(track->next);
    }
    return is_open;
}

void prof_throttle_add_sample(ProfThrottle *throttle, const char *function, uint64_t ns)
{
    prof_add(throttle->sampled_ns, ns);
    if (prof_add(throttle->sampled_calls, 1) % SAMPLES_PER_VERDICT != 0)
        return;
    uint64_t mean = prof_exchange(throttle->sampled_ns, 0) / SAMPLES_PER_VERDICT;
    if (mean >= MAX_MEAN_IN_COSTS * (uint64_t)prof_header()->overhead.around ||
        !prof_gate_enter(PROF_ENTER_ENDING))
        return;
    if (!prof_exchange(throttle->is_on, true)) {
        ProfRef name = prof_name_find(function);
        if (name && !prof_load(((ProfSegText *)prof_at(name))->description))
            prof_descriptions_set(name, DESCRIPTION);
        visit_nodes(function, PROF_NODE_IS_INEXACT);
        prof_overhead_note_throttled();
    }
    prof_gate_leave();
}

bool prof_throttle_finds_open_call(const char *function)
{
    if (!prof_gate_enter(PROF_ENTER_ENDING))
        return true;
    bool is_open = visit_nodes(function, 0);
    prof_gate_leave();
    return is_open;
}

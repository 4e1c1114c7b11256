#include "core/stacks/zone-frames.h"

#include "base/atomics.h"
#include "snapshot/read/read-name.h"

/* A function that is inlined into the one around it may have lent it the sampled instruction. */
static int find_by_address(const ProfStack *stack, ProfAddressSpace *space, uint64_t begun_at)
{
    if (!prof_address_space_has_code_at(space, begun_at - 1))
        return -1;
    const ProfCode *code = prof_address_space_look_up(space, begun_at - 1);
    for (const ProfFrame *own = code->frames; own < code->frames + code->frame_count; own++)
        for (guint i = 0; i < stack->count; i++)
            if (stack->frames[i]->function == own->function)
                return (int)i;
    return -1;
}

/* For the zones that libprof-auto and the OpenCL layer begin on a function's behalf. */
static int find_by_name(const ProfStack *stack, const char *zone)
{
    for (guint i = 0; i < stack->count; i++) {
        const char *function = stack->frames[i]->function->name;
        size_t length = strlen(function);
        if (strncmp(zone, function, length) == 0 && strchr("(@ ", zone[length]))
            return (int)i;
    }
    return -1;
}

static int find_own(const ProfStack *stack, ProfAddressSpace *space, ProfSegmentView *view,
                    const ProfSegNode *zone)
{
    const uint64_t *begun_at = prof_segment_view_at(
        view, prof_acquire(prof_node_tail(zone)->begun_at), sizeof *begun_at, sizeof *begun_at);
    int found = begun_at ? find_by_address(stack, space, *begun_at) : -1;
    char name[PROF_TEXT_SIZE];
    return found < 0 && prof_read_name(view, prof_seg_node_name(zone), name)
               ? find_by_name(stack, name)
               : found;
}

int prof_stack_find_zone(const ProfStack *stack, ProfAddressSpace *space, ProfSegmentView *view,
                         ProfRef ref)
{
    int found = -1;
    const ProfSegNode *zone;
    while (found < 0 &&
           (zone = prof_segment_view_at(view, ref, PROF_TIMED_NODE_SIZE, PROF_NODE_ALIGNMENT)) &&
           prof_load(zone->kind) == PROF_KIND_ZONE && prof_load(zone->parent) < ref) {
        found = find_own(stack, space, view, zone);
        ref = prof_load(zone->parent);
    }
    return found;
}

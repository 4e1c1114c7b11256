#include "record/plugin/thread-place.h"

#include "record/run/run.h"
#include "record/thread/thread.h"

/* The gate says nothing while it is busy. The hint is always in the innermost zone, or in the child
 * of it that ended last. */
static const ProfSegNode *find_innermost(const ProfRef *hint)
{
    const ProfSegNode *node = (const ProfSegNode *)((uintptr_t)hint & -PROF_NODE_ALIGNMENT);
    return hint == &node->child_hint     ? node
           : hint == &node->sibling_hint ? prof_at(node->parent)
                                         : NULL;
}

ProfThreadPlace prof_private_get_place(void)
{
    if (!prof_run_has_started())
        return (ProfThreadPlace){PROF_PLACE_UNKNOWN, 0, 0};
    if (prof_is_paused())
        return (ProfThreadPlace){PROF_PLACE_PAUSED, 0, 0};
    const ProfTrack *track = prof_load(prof_thread.track);
    const ProfRef *hint = prof_load(prof_thread.hint);
    if (!track)
        return (ProfThreadPlace){PROF_PLACE_KNOWN, 0, 0};
    const ProfSegNode *zone = prof_arena_holds(hint) ? find_innermost(hint) : NULL;
    return (ProfThreadPlace){zone ? PROF_PLACE_KNOWN : PROF_PLACE_UNKNOWN, track->shared.root,
                             zone && zone->kind == PROF_KIND_ZONE ? prof_ref_of(zone) : 0};
}

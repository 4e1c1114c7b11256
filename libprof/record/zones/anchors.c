#include "record/zones/anchors.h"

#include "record/store/fiber-table.h"
#include "record/thread/thread.h"

/* An anchor keeps its path in its token. A zone remembers its own in its details. */
static ProfPathId known_path_of(const ProfSegNode *node)
{
    if (node->kind == PROF_KIND_ZONE) {
        ProfRef details = prof_node_tail(node)->details;
        return details ? ((const ProfSegZoneDetails *)prof_at(details))->path : 0;
    }
    return node->parent && !prof_node_is_anchor(node, PROF_ANCHOR_FIBER)
               ? (ProfPathId)prof_load(node->token)
               : PROF_ROOT_PATH;
}

ProfPathId prof_anchors_path_of(const ProfSegNode *zone)
{
    ProfRef unknown[PROF_MAX_DEPTH];
    unsigned count = 0;
    for (; !known_path_of(zone); zone = prof_at(zone->parent))
        unknown[count++] = prof_ref_of(zone);
    ProfPathId path = known_path_of(zone);
    while (path && count > 0) {
        zone = prof_at(unknown[--count]);
        path = prof_paths_intern(path, prof_seg_node_name(zone));
        ProfSegZoneDetails *details = prof_zone_obtain_details(zone);
        if (details)
            details->path = path;
    }
    return path;
}

ProfPathId prof_anchors_given_path(const ProfSegNode *zone)
{
    const ProfSegNode *anchor = prof_zone_path_anchor(zone);
    return anchor ? known_path_of(anchor) : 0;
}

static ProfSegNode *obtain_anchor(const ProfSegNode *parent, ProfAnchorType type, unsigned depth)
{
    return prof_track_series(
        prof_thread.track, parent,
        (ProfSeriesKey){.kind = PROF_KIND_ANCHOR, .name = type, .variant = depth});
}

static const ProfSegNode *mirror_path(ProfPathId path)
{
    ProfRef names[PROF_MAX_DEPTH];
    const ProfSegNode *end = prof_track_root(prof_thread.track);
    for (unsigned i = 0, depth = prof_paths_get_names(path, names); i < depth; i++)
        end = prof_track_child(prof_thread.track, end, PROF_KIND_PATH, names[i]);
    return end;
}

ProfSegNode *prof_anchors_parent_for(ProfPathId path)
{
    ProfSegNode *innermost = prof_thread.zone;
    if (!path || path == known_path_of(innermost))
        return innermost;
    const ProfSegNode *end = mirror_path(path);
    if (!end)
        return NULL;
    /* Each depth has an anchor of its own, so that tasks can nest under one path while no node is
     * open twice. */
    ProfSegNode *anchor =
        obtain_anchor(end, prof_thread_is_in_fiber() ? PROF_ANCHOR_PATH_IN_FIBER : PROF_ANCHOR_PATH,
                      end->depth > innermost->depth ? end->depth : innermost->depth);
    if (anchor) {
        prof_store(anchor->token, path);
        prof_store(anchor->encloser, prof_ref_of(innermost));
    }
    return anchor;
}

ProfSegNode *prof_anchors_for_fiber(ProfRef home)
{
    ProfRef own = prof_thread.track->shared.root;
    ProfSegNode *anchor =
        prof_track_find(prof_thread.track, home,
                        (ProfSeriesKey){.kind = PROF_KIND_ANCHOR, .name = PROF_ANCHOR_FIBER});
    if (anchor)
        return anchor;
    return obtain_anchor(prof_at(home == own || prof_fiber_table_reserve_tree() ? home : own),
                         PROF_ANCHOR_FIBER, 0);
}

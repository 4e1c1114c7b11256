#include "snapshot/read/track-list.h"

#include "base/atomics.h"

#include <stdio.h>
#include <stdlib.h>

static int compare_roots(const void *key, const void *track)
{
    ProfRef a = *(const ProfRef *)key, b = ((const ProfListedTrack *)track)->root;
    return (a > b) - (a < b);
}

const ProfListedTrack *prof_track_list_find(const ProfTrackList *list, ProfRef root)
{
    return list->tracks
               ? bsearch(&root, list->tracks, list->count, sizeof *list->tracks, compare_roots)
               : NULL;
}

/* A thread that was interrupted inside libprof goes on under the same label. */
static ProfTrackLabel *find_continued(const ProfTrackList *list, const ProfSegTrack *stored)
{
    const ProfSegTrack *old = prof_segment_view_at(list->view, prof_load(stored->continues),
                                                   sizeof *old, PROF_NODE_ALIGNMENT);
    const ProfListedTrack *listed = old ? prof_track_list_find(list, prof_load(old->root)) : NULL;
    return listed && listed->kind == PROF_KIND_THREAD ? listed->label : NULL;
}

/* Both labels are (nullable). */
static ProfTrackLabel *count_in(ProfTrackLabel *label, const ProfListedTrack *track,
                                const char *name, uint32_t flags)
{
    if (!label)
        return NULL;
    label->threads += track->kind == PROF_KIND_THREAD;
    if (label->group)
        return label;
    /* Kept apart from the first thread, whose zones would otherwise be shares of all their time. */
    bool inherits_name = flags & PROF_TRACK_INHERITS_NAME;
    label->first_root = track->root;
    char *group;
    if (asprintf(&group, "%s%s", name, inherits_name ? " (other threads)" : "") < 0)
        return NULL;
    label->group = group;
    return label;
}

static ProfTrackLabel *assign_label(ProfTrackList *list, const ProfListedTrack *track,
                                    const char *name)
{
    bool is_thread = track->kind == PROF_KIND_THREAD;
    ProfTrackLabel *label = is_thread ? find_continued(list, track->stored) : NULL;
    if (label)
        return label;
    label =
        prof_track_labels_assign(&list->labels, name, is_thread && prof_load(track->stored->ended));
    return count_in(label, track, name, prof_load(track->stored->flags));
}

ProfTrackLabel *prof_track_list_label_thread(ProfTrackList *list, const char *name, uint32_t flags)
{
    return count_in(prof_track_labels_assign(&list->labels, name, true),
                    &(ProfListedTrack){.kind = PROF_KIND_THREAD}, name, flags);
}

static bool add_track(ProfTrackList *list, const ProfSegTrack *stored)
{
    char name[PROF_TEXT_SIZE];
    const ProfSegNode *root = prof_segment_view_next_node(list->view, stored, NULL, NULL);
    ProfListedTrack track = {.stored = stored, .kind = root ? prof_load(root->kind) : 0};
    if ((track.kind != PROF_KIND_THREAD && track.kind != PROF_KIND_DEVICE) ||
        !prof_segment_view_text(list->view, prof_acquire(stored->name), name)) {
        list->unreadable = true;
        return true;
    }
    if (list->count == list->capacity) {
        ProfListedTrack *tracks = reallocarray(list->tracks, 2 * list->count + 16, sizeof *tracks);
        if (!tracks)
            return false;
        list->tracks = tracks;
        list->capacity = 2 * list->count + 16;
    }
    track.root = prof_segment_view_ref(list->view, root);
    track.label = assign_label(list, &track, name);
    if (track.label)
        list->tracks[list->count++] = track;
    return track.label != NULL;
}

bool prof_track_list_update(ProfTrackList *list)
{
    for (const ProfSegTrack *next;
         !prof_segment_view_has_read_too_much(list->view) &&
         (next = prof_segment_view_next_track(list->view, list->last_seen, &list->unreadable));)
        if (!add_track(list, list->last_seen = next))
            return false;
    return true;
}

void prof_track_list_clear(ProfTrackList *list)
{
    prof_track_labels_clear(&list->labels);
    free(list->tracks);
}

ProfNode *prof_track_list_obtain_root(ProfTrackList *list, ProfTrackLabel *label, ProfKind kind)
{
    if (!label->root) {
        ProfNode *root = prof_tree_add_track(list->tree, list->run_number, kind, label->text);
        if (!root ||
            !prof_node_set_track(root, (ProfTrackInfo){list->run, label->group, label->threads}))
            return NULL;
        label->root = root;
    }
    return label->root;
}

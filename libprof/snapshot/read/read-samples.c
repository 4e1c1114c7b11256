#include "snapshot/read/read-samples.h"

#include "snapshot/read/read-waits.h"
#include "snapshot/read/sample-skew.h"
#include "snapshot/read/samples-view.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* What a stored node has become. */
typedef struct {
    ProfNode *node;        /* (nullable) */
    ProfTrackLabel *label; /* of a thread, whose root is made only when it is needed */
    uint16_t depth;
} Made;

typedef struct {
    ProfTrackReader *tracks;
    ProfSamplesView view;
    Made *made;
} Reader;

/* From here on, false means that memory ran out. */

static bool read_thread(Reader *reader, const ProfSampleNode *stored, Made *made)
{
    ProfTrackReader *tracks = reader->tracks;
    if (stored->detail) {
        const ProfListedTrack *track;
        bool ok = prof_reader_find_thread(tracks, stored->detail, &track);
        made->label = track ? track->label : NULL;
        return ok;
    }
    bool has_name = prof_samples_view_text(&reader->view, stored->key, tracks->text);
    made->label = prof_track_list_label_thread(
        &tracks->tracks, has_name ? tracks->text : PROF_OTHER, stored->parent);
    return made->label != NULL;
}

static bool read_zone(Reader *reader, const ProfSampleNode *stored, Made *made)
{
    ProfEntries *path = &reader->tracks->nodes;
    bool ok = prof_reader_climb_from(reader->tracks, stored->key);
    if (!ok || path->count == 0)
        return ok;
    made->depth = (uint16_t)(path->count - 1);
    made->node = prof_entry_make_node(reader->tracks, &path->all[made->depth]);
    return made->node != NULL;
}

static bool add_samples(ProfNode *node, const ProfSampleNode *stored, const char *location)
{
    ProfNodeFields fields = {
        .figures = {.count = stored->count, .total = stored->ns, .missing = PROF_MISSING_ANY},
        .location = location};
    return node && prof_node_merge_fields(node, &fields);
}

static bool read_function(Reader *reader, const ProfSampleNode *stored, const Made *parent,
                          Made *made)
{
    ProfTrackReader *tracks = reader->tracks;
    if (parent->depth >= PROF_MAX_DEPTH ||
        !prof_samples_view_text(&reader->view, stored->key, tracks->text))
        return true;
    made->depth = parent->depth + 1;
    made->node = prof_tree_child(tracks->tree, parent->node, PROF_KIND_FUNCTION, tracks->text);
    bool has_location = prof_samples_view_text(&reader->view, stored->detail, tracks->text);
    return add_samples(made->node, stored, has_location ? tracks->text : NULL);
}

static bool read_line(Reader *reader, const ProfSampleNode *stored, ProfNode *root)
{
    ProfTrackReader *tracks = reader->tracks;
    if (!prof_samples_view_text(&reader->view, stored->key, tracks->text))
        return true;
    ProfNode *file = prof_tree_child(tracks->tree, root, PROF_KIND_LINE, tracks->text);
    char number[16];
    snprintf(number, sizeof number, "%" PRIu32, stored->detail);
    return add_samples(prof_tree_child(tracks->tree, file, PROF_KIND_LINE, number), stored, NULL);
}

static bool may_lie_in(const ProfSampleNode *stored, ProfSampleKind parent)
{
    switch (stored->kind) {
    case PROF_SAMPLE_ZONE:
        return parent == PROF_SAMPLE_THREAD;
    case PROF_SAMPLE_LINE:
        return parent == PROF_SAMPLE_THREAD && stored->count > 0;
    case PROF_SAMPLE_STATE:
        return parent <= PROF_SAMPLE_ZONE && stored->key < PROF_THREAD_STATES;
    default:
        return stored->kind == PROF_SAMPLE_FUNCTION && stored->count > 0;
    }
}

static bool read_node(Reader *reader, uint32_t index)
{
    const ProfSampleNode *stored = &reader->view.nodes[index];
    Made *made = &reader->made[index];
    if (stored->kind == PROF_SAMPLE_THREAD)
        return read_thread(reader, stored, made);
    if (stored->parent >= index || stored->ns >= PROF_MAX_VALUE ||
        stored->count >= PROF_MAX_VALUE / PROF_MAX_SAMPLE_NODES ||
        !may_lie_in(stored, reader->view.nodes[stored->parent].kind)) {
        reader->view.is_damaged = true;
        return true;
    }
    if (stored->kind == PROF_SAMPLE_ZONE)
        return read_zone(reader, stored, made);

    Made *parent = &reader->made[stored->parent];
    if (parent->label && !(parent->node = prof_track_list_obtain_root(
                               &reader->tracks->tracks, parent->label, PROF_KIND_THREAD)))
        return false;
    if (!parent->node)
        return true;
    if (stored->kind == PROF_SAMPLE_STATE)
        return prof_waits_add(parent->node, stored);
    return stored->kind == PROF_SAMPLE_LINE ? read_line(reader, stored, parent->node)
                                            : read_function(reader, stored, parent, made);
}

static bool read_all(Reader *reader)
{
    const ProfSamplesHeader *header = reader->view.header;
    ProfRun *run = reader->tracks->run;
    reader->made = calloc(header->node_count + 1, sizeof *reader->made);
    bool ok = reader->made != NULL;
    for (uint32_t i = 0; ok && i < header->node_count; i++)
        ok = read_node(reader, i);
    free(reader->made);
    for (ProfNode *root = reader->tracks->tree->top->first_child; ok && root;
         root = root->next_sibling)
        if (root->kind == PROF_KIND_THREAD && prof_node_run(root) == run)
            ok = prof_waits_add_up(root, header) &&
                 (header->source != PROF_SAMPLED_BY_TIMER || prof_sample_skew_find(run, root));
    return ok && prof_run_add_loss(run, PROF_LOSS_SAMPLE_DROPPED, NULL, header->dropped) &&
           prof_run_add_loss(run, PROF_LOSS_SAMPLE_UNJOINED, NULL, header->unjoined) &&
           prof_run_add_loss(run, PROF_LOSS_SAMPLE_NO_ROOM, NULL, header->without_room) &&
           prof_run_add_loss(run, PROF_LOSS_SAMPLE_TOO_SHORT, NULL, header->missed);
}

bool prof_samples_read(ProfTrackReader *tracks)
{
    Reader reader = {.tracks = tracks};
    bool ok = true;
    if (prof_samples_view_open(&reader.view, tracks->view)) {
        tracks->run->sample_source = reader.view.header->source;
        ok = reader.view.header->generation != tracks->run->generation || read_all(&reader);
    }
    tracks->unreadable |= reader.view.is_damaged;
    prof_samples_view_close(&reader.view);
    return ok;
}

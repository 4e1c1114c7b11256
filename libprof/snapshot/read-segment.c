#include "snapshot/read-segment.h"

#include "segment/atomics.h"
#include "snapshot/read-series.h"
#include "snapshot/track-labels.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A node of the track being read. It enters the snapshot only if it, or one below it, has calls. */
typedef struct {
    ProfRef ref;
    ProfRef name, variant;
    uint32_t parent; /* an index */
    uint16_t depth;
    uint8_t kind;
    ProfNode *node;
} Entry;

typedef struct {
    ProfTree *tree;
    ProfRun *run;
    ProfSegmentView *view;
    ProfSeriesReader series;
    ProfTrackLabels labels;
    ProfTrackLabel *label; /* of the track being read */
    Entry *entries;        /* ascending by ref; the first is the root */
    size_t entry_count, entry_room;
    size_t nodes_read;
    bool unreadable; /* something had to be left out */
    uint32_t run_number;
    char text[PROF_TEXT_SIZE], description[PROF_TEXT_SIZE];
} Reader;

static Entry *add_entry(Reader *reader, Entry entry)
{
    if (reader->entry_count == reader->entry_room) {
        size_t room = reader->entry_room * 2 + 64;
        Entry *entries = reallocarray(reader->entries, room, sizeof *entries);
        if (!entries)
            return NULL;
        reader->entries = entries;
        reader->entry_room = room;
    }
    reader->entries[reader->entry_count] = entry;
    return &reader->entries[reader->entry_count++];
}

static int compare_refs(const void *key, const void *element)
{
    ProfRef a = *(const ProfRef *)key, b = ((const Entry *)element)->ref;
    return (a > b) - (a < b);
}

static ProfNode *make_root(Reader *reader, ProfKind kind)
{
    ProfTrackLabel *label = reader->label;
    if (!label->root) {
        ProfNode *root = prof_tree_append(reader->tree, reader->tree->top, kind, label->text);
        if (!root || !(root->track_name = strdup(label->track_name)))
            return NULL;
        root->run = reader->run;
        label->root = root;
    }
    return label->root;
}

static const char *read_name(Reader *reader, ProfRef name)
{
    bool named = prof_segment_view_text(reader->view, name, reader->text);
    reader->unreadable |= !named;
    return named ? reader->text : "(other)";
}

static ProfNode *make_node(Reader *reader, Entry *entry)
{
    if (entry->node)
        return entry->node;
    if (entry->depth == 0)
        return entry->node = make_root(reader, entry->kind);

    ProfNode *parent = make_node(reader, &reader->entries[entry->parent]);
    return entry->node =
               prof_tree_child(reader->tree, parent, entry->kind, read_name(reader, entry->name));
}

/* This and its callers return false only if memory ran out. */
static bool add_time(Reader *reader, Entry *entry, const ProfSegNode *stored,
                     const ProfFigures *figures)
{
    ProfSegmentView *view = reader->view;
    ProfOrigin origin = {reader->run_number, entry->ref};
    ProfNode calls = {.figures = *figures, .sources = &origin, .source_count = 1};
    ProfNode *node = make_node(reader, entry);
    if (entry->variant) {
        calls.kind = PROF_KIND_VARIANT;
        node = prof_tree_child(reader->tree, node, calls.kind, read_name(reader, entry->variant));
        if (prof_segment_view_description(view, entry->variant, reader->description))
            calls.description = reader->description;
    }
    if (prof_segment_view_text(view, prof_acquire(stored->location), reader->text))
        calls.location = reader->text;
    return node && prof_node_absorb(node, &calls);
}

/* A metric whose first call was recorded after its time had been read is left for next time. */
static bool add_metric(Reader *reader, const Entry *entry, ProfRef metric,
                       const ProfFigures *figures)
{
    ProfNode *node = prof_tree_find(reader->tree, reader->entries[entry->parent].node, entry->kind,
                                    read_name(reader, entry->name));
    if (entry->variant)
        node = prof_tree_find(reader->tree, node, PROF_KIND_VARIANT,
                              read_name(reader, entry->variant));
    if (!node || !prof_node_has_calls(node))
        return true;
    bool has_unit = prof_segment_view_description(reader->view, metric, reader->description);
    return prof_node_absorb_metric(node, read_name(reader, metric),
                                   has_unit ? reader->description : "", figures);
}

static bool may_contain(unsigned parent, unsigned child)
{
    if (parent == PROF_KIND_THREAD || parent == PROF_KIND_ZONE)
        return child == PROF_KIND_ZONE || child == PROF_KIND_SPAN;
    if (parent == PROF_KIND_DEVICE || parent == PROF_KIND_PATH)
        return child == PROF_KIND_PATH || prof_kind_is_command(child);
    return false;
}

static bool read_node(Reader *reader, const ProfSegTrack *track, const ProfSegNode *stored)
{
    uint8_t kind = prof_load(stored->kind);
    ProfRef metric = prof_load(stored->metric);
    if (kind > PROF_KIND_COMMAND || (metric && !prof_kind_is_command(kind)))
        return true; /* a later libprof's */

    ProfRef parent_ref = prof_load(stored->parent);
    const Entry *parent =
        bsearch(&parent_ref, reader->entries, reader->entry_count, sizeof *parent, compare_refs);
    if (!parent || parent->depth > PROF_MAX_DEPTH || !may_contain(parent->kind, kind)) {
        reader->unreadable = true;
        return true;
    }
    Entry *entry = add_entry(
        reader, (Entry){.ref = prof_segment_view_ref(reader->view, stored),
                        .name = prof_seg_node_name(stored),
                        .variant = kind == PROF_KIND_KERNEL ? prof_load(stored->variant) : 0,
                        .parent = (uint32_t)(parent - reader->entries),
                        .depth = parent->depth + 1,
                        .kind = kind});
    if (!entry || !prof_kind_is_timed(kind))
        return entry != NULL;

    ProfFigures figures = prof_series_read(&reader->series, track, stored, kind, metric);
    if (figures.count == 0 && figures.open_calls == 0)
        return true;
    return metric ? add_metric(reader, entry, metric, &figures)
                  : add_time(reader, entry, stored, &figures);
}

static bool read_track(Reader *reader, const ProfSegTrack *track)
{
    ProfSegmentView *view = reader->view;
    const ProfSegNode *node = prof_segment_view_next_node(view, track, NULL, NULL);
    uint8_t kind = node ? prof_load(node->kind) : 0;
    if ((kind != PROF_KIND_THREAD && kind != PROF_KIND_DEVICE) ||
        !prof_segment_view_text(view, prof_acquire(track->name), reader->text)) {
        reader->unreadable = true;
        return true;
    }

    bool ended = kind == PROF_KIND_THREAD && prof_load(track->ended);
    reader->label = prof_track_labels_assign(&reader->labels, reader->text, ended);
    reader->entry_count = 0;
    bool ok = reader->label &&
              add_entry(reader, (Entry){.ref = prof_segment_view_ref(view, node), .kind = kind});
    while (ok && (node = prof_segment_view_next_node(view, track, node, &reader->unreadable))) {
        /* More nodes than fit means that tracks share them. */
        if (++reader->nodes_read > view->size / sizeof *node) {
            reader->unreadable = true;
            break;
        }
        ok = read_node(reader, track, node);
    }
    return ok;
}

static bool read_run(Reader *reader)
{
    ProfSegmentView *view = reader->view;
    ProfNode *last_old_root = reader->tree->top->last_child;
    bool ok = prof_series_reader_init(&reader->series, view, reader->run);
    for (const ProfSegTrack *track = NULL;
         ok && (track = prof_segment_view_next_track(view, track, &reader->unreadable));)
        ok = read_track(reader, track);

    ProfNode *root = last_old_root ? last_old_root->next_sibling : reader->tree->top->first_child;
    for (; root; root = root->next_sibling)
        prof_node_add_up(root);

    /* The program itself can read what lies past the file's end. */
    bool incomplete = !view->measure && prof_load(prof_segment_view_header(view)->incomplete);
    return ok && prof_run_read_losses(reader->run, view) &&
           prof_run_add_loss(reader->run, incomplete ? PROF_LOSS_INCOMPLETE : PROF_LOSS_DAMAGED,
                             NULL, incomplete || reader->unreadable);
}

int prof_snapshot_add_segment(ProfSnapshot *snapshot, ProfSegmentView *view)
{
    ProfRun *run = calloc(1, sizeof *run);
    if (!run)
        return -ENOMEM;
    prof_run_read(run, view);

    ProfRun **link = &snapshot->runs;
    uint32_t number = 0;
    for (; *link; link = &(*link)->next, number++) {
        if (strcmp((*link)->id, run->id) == 0) {
            prof_run_free(run);
            return 0;
        }
    }
    *link = run;

    Reader reader = {.tree = snapshot->tracks, .run = run, .view = view, .run_number = number};
    bool ok = read_run(&reader);
    prof_series_reader_clear(&reader.series);
    prof_track_labels_clear(&reader.labels);
    free(reader.entries);
    return ok ? 0 : -ENOMEM;
}

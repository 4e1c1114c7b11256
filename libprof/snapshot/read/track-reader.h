/* The state of one reading of a segment's tracks: the stored nodes seen so far, and the snapshot's
 * nodes that are made for them. Where a function allocates, NULL means that memory ran out. */
#pragma once

#include "base/atomics.h"
#include "snapshot/model/parsed-path.h"
#include "snapshot/read/read-series.h"
#include "snapshot/read/track-list.h"

/* Beyond any real run. It keeps a small file from costing much time or memory. */
#define PROF_READER_MAX_METRICS 2048

/* A node in the segment. It enters the snapshot only if it, or a node below it, has calls. */
typedef struct {
    ProfRef ref;
    ProfRef name, variant;
    uint32_t parent; /* an index in the reader's `nodes` */
    uint16_t depth;
    uint8_t kind;
    bool has_shifted; /* of an anchor: its ref is among its node's origins */
    const ProfSegTrack *track;
    union {
        ProfTrackLabel *label; /* of a root, or of a fiber's anchor */
        uint64_t lent;         /* in `open_enclosers` */
    };
    ProfNode *node; /* for an anchor, the one that its children are filed under */
} ProfEntry;

typedef struct {
    ProfEntry *all;
    size_t count, capacity;
} ProfEntries;

typedef struct {
    ProfTree *tree;
    ProfRun *run;
    uint32_t run_number;
    ProfSegmentView *view;
    const ProfParsedPath *only;
    const ProfTree *earlier;

    bool unreadable;
    ProfSeriesReader series;
    ProfTrackList tracks;
    ProfEntries nodes;          /* of the track being read, ascending; the first is its root */
    ProfEntries open_enclosers; /* the zones that the track's open calls under anchors run inside */
    ProfEntries foreign_spans;  /* spans that began on another track */
    size_t nodes_read, metric_count;
    ProfRef metrics[2 * PROF_READER_MAX_METRICS]; /* a hash set */
    char text[PROF_TEXT_SIZE], description[PROF_TEXT_SIZE], note[PROF_TEXT_SIZE];
} ProfTrackReader;

/* The result lasts until the next entry is added. */
ProfEntry *prof_entries_add(ProfEntries *entries, ProfEntry entry);

/* NULL if there is none. */
ProfEntry *prof_entries_find(const ProfEntries *entries, ProfRef ref);

static inline const ProfSegNode *prof_entry_stored(const ProfTrackReader *reader,
                                                   const ProfEntry *entry)
{
    return (const ProfSegNode *)(reader->view->base + entry->ref);
}

static inline bool prof_entry_is_behind_reset(const ProfTrackReader *reader, const ProfEntry *entry)
{
    return prof_acquire(entry->track->generation) != reader->run->generation;
}

/* The result lasts until `reader->text` is next used. */
const char *prof_reader_name(ProfTrackReader *reader, ProfRef name);

/* Makes the entry's node, and those above it. For a kernel, the second gives its variant's. */
ProfNode *prof_entry_make_node(ProfTrackReader *reader, ProfEntry *entry);
ProfNode *prof_entry_make_node_for_calls(ProfTrackReader *reader, ProfEntry *entry);

static inline ProfEntry prof_entry_of_root(const ProfListedTrack *track)
{
    return (ProfEntry){.ref = track->root, .kind = track->kind, .label = track->label};
}

/* These two return false if memory ran out. */

/* Sets `*root` to NULL if no thread has it. The track may be newer than the list. */
bool prof_reader_find_thread(ProfTrackReader *reader, ProfRef ref, const ProfListedTrack **root);

/* Replaces the reader's `nodes` with the path from a thread's root down to `zone`, which may be
 * that root. It leaves none if there is no such path. */
bool prof_reader_climb_from(ProfTrackReader *reader, ProfRef zone);

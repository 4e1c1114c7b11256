#include "snapshot/read/read-track.h"

#include "base/atomics.h"
#include "base/hash.h"
#include "snapshot/model/self-time.h"
#include "snapshot/read/read-location.h"
#include "snapshot/read/read-name.h"
#include "snapshot/read/read-series.h"
#include "snapshot/read/track-list.h"
#include "snapshot/text/name-forms.h"

#include <stdlib.h>
#include <string.h>

/* Beyond any real run. It keeps a small file from costing much time or memory. */
#define MAX_METRICS 2048

/* How often the pages that have been read are released. */
#define NODES_PER_RELEASE 8192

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
} Entry;

typedef struct {
    Entry *all;
    size_t count, capacity;
} Entries;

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
    Entries nodes;          /* of the track being read, ascending; the first is its root */
    Entries open_enclosers; /* the zones that the track's open calls under anchors run inside */
    Entries foreign_spans;  /* spans that began on another track */
    size_t nodes_read, metric_count;
    ProfRef metrics[2 * MAX_METRICS]; /* a hash set */
    char text[PROF_TEXT_SIZE], description[PROF_TEXT_SIZE], note[PROF_TEXT_SIZE];
} Reader;

static Entry *add_entry(Entries *entries, Entry entry)
{
    if (entries->count == entries->capacity) {
        size_t capacity = entries->capacity * 2 + 64;
        Entry *all = reallocarray(entries->all, capacity, sizeof *all);
        if (!all)
            return NULL;
        *entries = (Entries){all, entries->count, capacity};
    }
    entries->all[entries->count] = entry;
    return &entries->all[entries->count++];
}

static int compare_refs(const void *key, const void *element)
{
    ProfRef a = *(const ProfRef *)key, b = ((const Entry *)element)->ref;
    return (a > b) - (a < b);
}

static Entry *find_entry(const Entries *entries, ProfRef ref)
{
    return entries->all ? bsearch(&ref, entries->all, entries->count, sizeof(Entry), compare_refs)
                        : NULL;
}

static const ProfSegNode *stored_of(const Reader *reader, const Entry *entry)
{
    return (const ProfSegNode *)(reader->view->base + entry->ref);
}

static const char *read_name(Reader *reader, ProfRef name)
{
    bool named = prof_read_name(reader->view, name, reader->text);
    reader->unreadable |= !named;
    return named ? reader->text : PROF_OTHER;
}

/* From here on, NULL or false means that memory ran out. */

static ProfNode *make_child(Reader *reader, ProfNode *parent, ProfKind kind, ProfRef name)
{
    ProfNode *node = prof_tree_child(reader->tree, parent, kind, read_name(reader, name));
    if (node && prof_read_description(reader->view, name, reader->description) &&
        !prof_node_merge_fields(node, &(ProfNodeFields){.description = reader->description}))
        return NULL;
    return node;
}

static ProfNode *make_node(Reader *reader, Entry *entry)
{
    if (entry->node)
        return entry->node;
    if (entry->label)
        return entry->node = prof_track_list_obtain_root(
                   &reader->tracks, entry->label,
                   entry->kind == PROF_KIND_DEVICE ? PROF_KIND_DEVICE : PROF_KIND_THREAD);
    ProfNode *parent = make_node(reader, &reader->nodes.all[entry->parent]);
    if (!parent || entry->kind == PROF_KIND_ANCHOR)
        return entry->node = parent;
    /* On a thread, a path shares its rows with that thread's own zones. */
    bool is_zone = entry->kind == PROF_KIND_PATH && parent->root->kind == PROF_KIND_THREAD;
    return entry->node =
               make_child(reader, parent, is_zone ? PROF_KIND_ZONE : entry->kind, entry->name);
}

/* The node that gets an entry's calls: for a kernel, that of its variant. */
static ProfNode *make_node_for_calls(Reader *reader, Entry *entry)
{
    ProfNode *node = make_node(reader, entry);
    return entry->variant ? make_child(reader, node, PROF_KIND_VARIANT, entry->variant) : node;
}

/* What the node had at the earlier read, if that was of this run. A NULL metric is time. */
static const ProfFigures *find_earlier(const Reader *reader, const ProfNode *node,
                                       const char *metric)
{
    const ProfNode *earlier =
        reader->earlier ? prof_tree_find_number(reader->earlier, node->number) : NULL;
    if (!earlier || prof_node_data(earlier)->only_origin.run != reader->run_number)
        return NULL;
    return metric ? prof_node_metric(earlier, metric) : earlier->figures;
}

static bool add_calls(Reader *reader, const Entry *entry, ProfNode *node, ProfNodeFields *calls)
{
    ProfOrigin origin = {reader->run_number, entry->ref};
    calls->origins = &origin;
    calls->origin_count = 1;
    ProfRef location = prof_acquire(stored_of(reader, entry)->location);
    if (prof_read_location(reader->view, location, reader->text))
        calls->location = reader->text;
    bool ok = node && prof_node_merge_fields(node, calls);
    calls->origins = NULL;
    return ok;
}

/* `origin` is 0 if the node has one already. A NULL metric is time. */
static bool add_shift(Reader *reader, ProfNode *node, ProfRef origin, const ProfMetric *metric,
                      int64_t shift)
{
    ProfNodeFields fields = {.origins = &(ProfOrigin){reader->run_number, origin},
                             .origin_count = origin != 0};
    ProfMetric shifted = {.figures.self_shift = shift};
    if (metric) {
        shifted.name = metric->name;
        shifted.unit = metric->unit;
        fields.metrics = &shifted;
    } else {
        fields.figures = shifted.figures;
    }
    return prof_node_merge_fields(node, &fields);
}

static const ProfTrackLabel *label_of(const Reader *reader, const Entry *entry)
{
    while (!entry->label)
        entry = &reader->nodes.all[entry->parent];
    return entry->label;
}

/* Changes the self of an entry's node, and leaves the sum of its thread's selves as it is. */
static bool shift_self(Reader *reader, Entry *entry, const ProfMetric *metric, ProfU128 amount,
                       int sign)
{
    if (amount == 0 || amount > INT64_MAX || !prof_metric_nests(metric ? metric->name : NULL))
        return true;
    ProfNode *node = make_node(reader, entry);
    if (!node || node == node->root)
        return node != NULL;
    ProfRef origin = entry->kind == PROF_KIND_ANCHOR && !entry->has_shifted ? entry->ref : 0;
    ProfRef root_origin =
        prof_node_fields(node->root).origin_count ? 0 : label_of(reader, entry)->first_root;
    entry->has_shifted = true;
    return add_shift(reader, node, origin, metric, sign * (int64_t)amount) &&
           add_shift(reader, node->root, root_origin, metric, -sign * (int64_t)amount);
}

static Entry *path_anchor_of(const Reader *reader, const Entry *entry)
{
    Entry *parent = &reader->nodes.all[entry->parent];
    return entry->kind == PROF_KIND_ZONE && parent->kind == PROF_KIND_ANCHOR && !parent->label
               ? parent
               : NULL;
}

static bool is_behind_reset(const Reader *reader, const Entry *entry)
{
    return prof_acquire(entry->track->generation) != reader->run->generation;
}

static uint64_t lent_by(const Reader *reader, const Entry *entry)
{
    bool may_have = entry->kind == PROF_KIND_ZONE && !is_behind_reset(reader, entry);
    return may_have ? prof_series_read_lent(&reader->series, stored_of(reader, entry)) : 0;
}

/* A zone under an anchor is no part of the zone that it is filed under, but of the one that it ran
 * inside.  `own` are the figures of the entry's series. */
static bool correct_selves(Reader *reader, Entry *zone, const ProfMetric *metric,
                           const ProfFigures *own)
{
    Entry *anchor = path_anchor_of(reader, zone);
    if (anchor && own->open > 0 && own->open <= INT64_MAX &&
        !add_entry(&reader->open_enclosers,
                   (Entry){.ref = prof_load(stored_of(reader, anchor)->encloser),
                           .lent = (uint64_t)own->open}))
        return false;
    return (!anchor || shift_self(reader, anchor, metric, own->total + own->open, +1)) &&
           shift_self(reader, zone, metric, lent_by(reader, zone), -1);
}

static bool correct_open_enclosers(Reader *reader)
{
    bool ok = true;
    for (size_t i = 0; ok && i < reader->open_enclosers.count; i++) {
        const Entry *open = &reader->open_enclosers.all[i];
        Entry *encloser = find_entry(&reader->nodes, open->ref);
        if (encloser && encloser->kind == PROF_KIND_ZONE && encloser->node)
            ok = shift_self(reader, encloser, NULL, open->lent, -1);
    }
    reader->open_enclosers.count = 0;
    return ok;
}

static bool add_iterations(Reader *reader, const ProfStoredSeries *series, ProfNode *node)
{
    ProfMetric sums = {.name = PROF_METRIC_ITERATION_TIME, .unit = "ns"};
    bool ok = prof_series_read_iterations(&reader->series, series,
                                          find_earlier(reader, node, sums.name), &sums.figures) &&
              (sums.figures.count == 0 || prof_node_merge_metric(node, &sums));
    prof_figures_clear(&sums.figures);
    return ok;
}

static bool add_time(Reader *reader, Entry *entry)
{
    ProfStoredSeries series = {entry->track, stored_of(reader, entry), entry->kind, 0};
    ProfNodeFields calls = {0};
    if (!is_behind_reset(reader, entry))
        calls.figures = prof_series_read_totals(&reader->series, &series);
    else if (entry->kind == PROF_KIND_ZONE)
        calls.figures = prof_series_read_open_call(&reader->series, series.node);
    /* A fiber may leave items, or lend time, in a node that its call does not end in. */
    if (calls.figures.count == 0 && calls.figures.open_calls == 0 && calls.figures.items == 0 &&
        lent_by(reader, entry) == 0)
        return true;

    ProfNode *node = make_node_for_calls(reader, entry);
    bool ok = node &&
              prof_series_read_buckets(&reader->series, &series, find_earlier(reader, node, NULL),
                                       &calls.figures) &&
              add_calls(reader, entry, node, &calls) &&
              correct_selves(reader, entry, NULL, &calls.figures) &&
              (calls.figures.count == 0 || add_iterations(reader, &series, node));
    prof_figures_clear(&calls.figures);
    return ok;
}

static bool add_counter(Reader *reader, Entry *entry)
{
    if (is_behind_reset(reader, entry))
        return true;
    ProfNodeFields calls = {0};
    calls.figures.inexact =
        !prof_series_read_values(&reader->series, stored_of(reader, entry), &calls.values);
    calls.figures.count = calls.values.count;
    return calls.values.count == 0 ||
           add_calls(reader, entry, make_node_for_calls(reader, entry), &calls);
}

static bool read_note(Reader *reader, const ProfSegNode *stored)
{
    ProfRef note = prof_acquire(stored->location);
    bool has_note = prof_segment_view_text(reader->view, note, reader->note);
    prof_fence_after_copy();
    return has_note && prof_load(stored->location) == note;
}

/* A metric whose first call was recorded after its time had been read is left for next time. */
static bool add_metric(Reader *reader, Entry *entry, ProfRef name)
{
    ProfNode *node = prof_tree_find(reader->tree, reader->nodes.all[entry->parent].node,
                                    entry->kind, read_name(reader, entry->name));
    if (entry->variant)
        node = prof_tree_find(reader->tree, node, PROF_KIND_VARIANT,
                              read_name(reader, entry->variant));
    if (!node || node->figures->count == 0 || is_behind_reset(reader, entry))
        return true;

    ProfStoredSeries series = {entry->track, stored_of(reader, entry), entry->kind, name};
    bool has_unit = prof_segment_view_description(reader->view, name, reader->description);
    ProfMetric metric = {.name = read_name(reader, name),
                         .unit = has_unit ? reader->description : "",
                         .figures = prof_series_read_totals(&reader->series, &series),
                         .note = read_note(reader, series.node) ? reader->note : NULL};
    bool ok = prof_series_read_buckets(&reader->series, &series,
                                       find_earlier(reader, node, metric.name), &metric.figures) &&
              (metric.figures.count == 0 || prof_node_merge_metric(node, &metric));
    if (entry->kind == PROF_KIND_ZONE) {
        entry->node = node;
        ok = ok && correct_selves(reader, entry, &metric, &metric.figures);
    }
    prof_figures_clear(&metric.figures);
    return ok;
}

static bool leads_to_wanted(Reader *reader, const Entry *entry)
{
    const ProfParsedPath *only = reader->only;
    if (!only || entry->depth > only->count)
        return !only || entry->depth == only->count + 1;
    return prof_name_has_form(read_name(reader, entry->name), only->names[entry->depth - 1]);
}

static bool admit_metric(Reader *reader, ProfRef metric)
{
    const size_t places = sizeof reader->metrics / sizeof *reader->metrics;
    size_t place = prof_hash_pair(metric, 0) % places;
    while (reader->metrics[place] && reader->metrics[place] != metric)
        place = (place + 1) % places;
    if (!reader->metrics[place] && reader->metric_count < MAX_METRICS) {
        reader->metrics[place] = metric;
        reader->metric_count++;
    }
    reader->unreadable |= !reader->metrics[place];
    return reader->metrics[place];
}

/* Having read more nodes than fit in the segment means that it is damaged: its tracks share
 * nodes. */
static bool has_read_too_much(Reader *reader)
{
    const ProfSegmentView *view = reader->view;
    bool is_too_much = reader->nodes_read > view->size / sizeof(ProfSegNode) ||
                       prof_segment_view_has_read_too_much(view);
    reader->unreadable |= is_too_much;
    return is_too_much;
}

/* Sets `*root` to NULL if no thread has it. The track may be newer than the list. */
static bool find_thread(Reader *reader, ProfRef ref, const ProfListedTrack **root)
{
    bool ok = prof_track_list_update(&reader->tracks);
    *root = prof_track_list_find(&reader->tracks, ref);
    if (*root && (*root)->kind != PROF_KIND_THREAD)
        *root = NULL;
    reader->unreadable |= !*root;
    return ok;
}

static bool add_fiber_anchor(Reader *reader, Entry anchor)
{
    const ProfListedTrack *home;
    if (!find_thread(reader, prof_load(stored_of(reader, &anchor)->parent), &home))
        return false;
    anchor.label = home ? home->label : NULL;
    return !home || add_entry(&reader->nodes, anchor);
}

/* A device has no zones, and a thread no commands. */
static bool fits_in(const Reader *reader, const Entry *parent, unsigned kind)
{
    bool is_on_thread = reader->nodes.all[0].kind == PROF_KIND_THREAD;
    return parent->depth <= PROF_MAX_DEPTH && prof_seg_kind_may_contain(parent->kind, kind) &&
           !(is_on_thread ? prof_kind_is_command(kind) : kind == PROF_KIND_ANCHOR);
}

static bool read_node(Reader *reader, const ProfSegTrack *track, const ProfSegNode *stored)
{
    uint8_t kind = prof_load(stored->kind);
    ProfRef metric = prof_load(stored->metric);
    if (kind > PROF_KIND_ANCHOR || kind == PROF_KIND_VARIANT ||
        (metric && !prof_kind_is_timed(kind)))
        return true; /* a later libprof's */

    Entry found = {.ref = prof_segment_view_ref(reader->view, stored),
                   .name = prof_seg_node_name(stored),
                   .variant = kind == PROF_KIND_KERNEL ? prof_load(stored->variant) : 0,
                   .kind = kind,
                   .track = track};
    if (kind == PROF_KIND_ANCHOR && found.name == PROF_ANCHOR_FIBER)
        return add_fiber_anchor(reader, found);
    const Entry *parent = find_entry(&reader->nodes, prof_load(stored->parent));
    if (!parent && kind == PROF_KIND_SPAN && !metric)
        return add_entry(&reader->foreign_spans, found) != NULL;
    if (!parent || !fits_in(reader, parent, kind)) {
        reader->unreadable |= !reader->only;
        return true;
    }
    found.parent = (uint32_t)(parent - reader->nodes.all);
    found.depth = parent->depth + (kind != PROF_KIND_ANCHOR);
    if (kind != PROF_KIND_ANCHOR && !leads_to_wanted(reader, &found))
        return true;

    Entry *entry = add_entry(&reader->nodes, found);
    if (!entry || kind == PROF_KIND_PATH || kind == PROF_KIND_ANCHOR ||
        (reader->only && entry->depth < reader->only->count))
        return entry != NULL;
    if (kind == PROF_KIND_COUNTER)
        return add_counter(reader, entry);
    if (metric)
        return !admit_metric(reader, metric) || add_metric(reader, entry, metric);
    return add_time(reader, entry);
}

static Entry root_entry(const ProfListedTrack *track)
{
    return (Entry){.ref = track->root, .kind = track->kind, .label = track->label};
}

static bool read_track(Reader *reader, ProfListedTrack track)
{
    ProfSegmentView *view = reader->view;
    reader->nodes.count = 0;
    bool ok = add_entry(&reader->nodes, root_entry(&track));
    for (const ProfSegNode *node = prof_segment_view_node(view, track.root);
         ok && node && !has_read_too_much(reader) &&
         (node = prof_segment_view_next_node(view, track.stored, node, &reader->unreadable));) {
        /* A node's histogram and the track's later nodes all lie after it. */
        if (++reader->nodes_read % NODES_PER_RELEASE == 0)
            prof_segment_view_release_before(view, node);
        ok = read_node(reader, track.stored, node);
    }
    return ok && correct_open_enclosers(reader);
}

/* Adds a span under the zone in which it began, by climbing from that zone to its thread. */
static bool read_foreign_span(Reader *reader, Entry span)
{
    ProfRef zones[PROF_MAX_DEPTH + 1], outer = prof_load(stored_of(reader, &span)->parent);
    uint16_t depth = 0;
    unsigned steps_left = PROF_MAX_DEPTH + 1; /* for an anchor too */
    for (const ProfSegNode *zone;
         steps_left-- > 0 && (zone = prof_segment_view_node(reader->view, outer)) &&
         prof_load(zone->parent) && prof_load(zone->parent) < outer;
         outer = prof_load(zone->parent))
        if (prof_load(zone->kind) != PROF_KIND_ANCHOR)
            zones[depth++] = prof_seg_node_name(zone);
    const ProfListedTrack *root;
    bool ok = find_thread(reader, outer, &root);
    reader->unreadable |= depth > PROF_MAX_DEPTH;
    if (!ok || !root || depth > PROF_MAX_DEPTH)
        return ok;

    reader->nodes.count = 0;
    ok = add_entry(&reader->nodes, root_entry(root));
    for (uint16_t i = 0; ok && i < depth; i++)
        ok = add_entry(&reader->nodes, (Entry){.name = zones[depth - 1 - i],
                                               .parent = i,
                                               .depth = i + 1,
                                               .kind = PROF_KIND_ZONE});
    span.parent = depth;
    span.depth = depth + 1;
    return ok && add_time(reader, &span);
}

bool prof_tracks_read(ProfTracksRequest request, bool *unreadable)
{
    /* Not on the stack, which in a host may be a small thread's. */
    Reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return false;
    reader->tree = request.tree;
    reader->run = request.run;
    reader->run_number = request.run_number;
    reader->view = request.view;
    reader->only = request.only;
    reader->earlier = request.earlier;
    reader->view->text_bytes_read = 0;

    bool ok = prof_series_reader_init(&reader->series, reader->view, reader->run);
    /* A snapshot that replaces another is soon freed whole, so its histograms can share a pool.
     * Those of other snapshots may be merged, and outlive the rest. */
    ProfBucketPool pool = {0};
    reader->series.pool = request.earlier ? &pool : NULL;
    reader->tracks = (ProfTrackList){.view = request.view,
                                     .tree = request.tree,
                                     .run = request.run,
                                     .run_number = request.run_number};
    ok = ok && prof_track_list_update(&reader->tracks);
    for (size_t i = 0; ok && !has_read_too_much(reader) && i < reader->tracks.count; i++)
        ok = read_track(reader, reader->tracks.tracks[i]);
    for (size_t i = 0; ok && i < reader->foreign_spans.count && !has_read_too_much(reader); i++)
        ok = read_foreign_span(reader, reader->foreign_spans.all[i]);

    prof_series_reader_clear(&reader->series);
    prof_bucket_pool_clear(&pool);
    prof_track_list_clear(&reader->tracks);
    free(reader->nodes.all);
    free(reader->open_enclosers.all);
    free(reader->foreign_spans.all);
    *unreadable = reader->unreadable || reader->tracks.unreadable;
    free(reader);
    return ok;
}

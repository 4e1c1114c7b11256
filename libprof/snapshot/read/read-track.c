#include "snapshot/read/read-track.h"

#include "base/atomics.h"
#include "base/hash.h"
#include "snapshot/model/self-time.h"
#include "snapshot/model/tally.h"
#include "snapshot/read/correct-selves.h"
#include "snapshot/read/read-location.h"
#include "snapshot/read/read-run.h"
#include "snapshot/read/read-samples.h"
#include "snapshot/read/read-site.h"
#include "snapshot/text/name-forms.h"

#include <stdlib.h>
#include <string.h>

/* How often the pages that have been read are released. */
#define NODES_PER_RELEASE 8192

/* From here on, false means that memory ran out. */

/* What the node had at the earlier read, if that was of this run. A NULL metric is time. */
static const ProfFigures *find_earlier(const ProfTrackReader *reader, const ProfNode *node,
                                       const char *metric)
{
    const ProfNode *earlier =
        reader->earlier ? prof_tree_find_number(reader->earlier, node->number) : NULL;
    if (!earlier || prof_node_data(earlier)->only_origin.run != reader->run_number)
        return NULL;
    return metric ? prof_node_metric(earlier, metric) : earlier->figures;
}

static bool add_calls(ProfTrackReader *reader, const ProfEntry *entry, ProfNode *node,
                      ProfNodeFields *calls)
{
    ProfOrigin origin = {reader->run_number, entry->ref};
    calls->origins = &origin;
    calls->origin_count = 1;
    const ProfSegNode *stored = prof_entry_stored(reader, entry);
    ProfRef location = prof_acquire(stored->location);
    ProfSite construct;
    if (prof_read_location(reader->view, location, reader->text, &calls->figures.is_instrumented))
        calls->location = reader->text;
    else if (prof_segment_view_text(reader->view, prof_seg_node_name(stored), reader->text) &&
             prof_name_construct(reader->text, &construct))
        calls->location = construct.location;
    bool ok = node && prof_node_merge_fields(node, calls);
    calls->origins = NULL;
    calls->location = NULL;
    return ok;
}

static bool add_iterations(ProfTrackReader *reader, const ProfStoredSeries *series, ProfNode *node)
{
    ProfMetric sums = {.name = PROF_METRIC_ITERATION_TIME, .unit = "ns"};
    bool ok = prof_series_read_iterations(&reader->series, series,
                                          find_earlier(reader, node, sums.name), &sums.figures) &&
              (sums.figures.count == 0 || prof_node_merge_metric(node, &sums));
    prof_figures_clear(&sums.figures);
    return ok;
}

static bool add_time(ProfTrackReader *reader, ProfEntry *entry)
{
    ProfStoredSeries series = {entry->track, prof_entry_stored(reader, entry), entry->kind, 0};
    ProfNodeFields calls = {0};
    if (!prof_entry_is_behind_reset(reader, entry))
        calls.figures = prof_series_read_totals(&reader->series, &series);
    else if (entry->kind == PROF_KIND_ZONE)
        calls.figures = prof_series_read_open_call(&reader->series, series.node);
    /* A fiber may leave items, or lend time, in a node that its call does not end in. */
    if (calls.figures.count == 0 && calls.figures.open_calls == 0 && calls.figures.items == 0 &&
        prof_entry_lent(reader, entry) == 0)
        return true;

    ProfNode *node = prof_entry_make_node_for_calls(reader, entry);
    bool ok = node &&
              prof_series_read_buckets(&reader->series, &series, find_earlier(reader, node, NULL),
                                       &calls.figures) &&
              add_calls(reader, entry, node, &calls) &&
              prof_correct_selves(reader, entry, NULL, &calls.figures) &&
              (calls.figures.count == 0 || prof_kind_is_tally(entry->kind) ||
               add_iterations(reader, &series, node));
    prof_figures_clear(&calls.figures);
    return ok;
}

static bool add_counter(ProfTrackReader *reader, ProfEntry *entry)
{
    if (prof_entry_is_behind_reset(reader, entry))
        return true;
    ProfNodeFields calls = {0};
    calls.figures.inexact =
        !prof_series_read_values(&reader->series, prof_entry_stored(reader, entry), &calls.values);
    calls.figures.count = calls.values.count;
    return calls.values.count == 0 ||
           add_calls(reader, entry, prof_entry_make_node_for_calls(reader, entry), &calls);
}

static bool add_usage(ProfTrackReader *reader, ProfEntry *entry)
{
    ProfUsage usage = prof_usage_named(prof_reader_name(reader, entry->name));
    if (usage == PROF_USAGE_COUNT ||
        (usage != PROF_USAGE_MEMORY && prof_entry_is_behind_reset(reader, entry)))
        return true;
    ProfSegUsage sums;
    uint64_t peak_at;
    bool is_exact =
        prof_series_read_usage(&reader->series, prof_entry_stored(reader, entry), &sums, &peak_at);
    ProfNodeFields calls = {.figures = prof_usage_figures(usage, sums)};
    calls.figures.max_at = peak_at;
    calls.figures.inexact =
        !is_exact || (usage != PROF_USAGE_MEMORY && prof_run_lacks_commands(reader->view));
    return sums.count == 0 || add_calls(reader, entry, prof_entry_make_node(reader, entry), &calls);
}

static bool read_note(ProfTrackReader *reader, const ProfSegNode *stored)
{
    ProfRef note = prof_acquire(stored->location);
    bool has_note = prof_segment_view_text(reader->view, note, reader->note);
    prof_fence_after_copy();
    return has_note && prof_load(stored->location) == note;
}

/* A metric whose first call was recorded after its time had been read is left for next time. */
static bool add_metric(ProfTrackReader *reader, ProfEntry *entry, ProfRef name)
{
    ProfNode *node = prof_tree_find(reader->tree, reader->nodes.all[entry->parent].node,
                                    entry->kind, prof_reader_name(reader, entry->name));
    if (entry->variant)
        node = prof_tree_find(reader->tree, node, PROF_KIND_VARIANT,
                              prof_reader_name(reader, entry->variant));
    ProfStoredSeries series = {entry->track, prof_entry_stored(reader, entry), entry->kind, name};
    bool is_own = prof_load(series.node->flags) & PROF_NODE_IS_OWN_METRIC;
    if (!node || !prof_node_has_calls(node) || prof_entry_is_behind_reset(reader, entry) ||
        (node->figures->count == 0 && !is_own))
        return true;

    bool has_unit = prof_segment_view_description(reader->view, name, reader->description);
    ProfMetric metric = {.name = prof_reader_name(reader, name),
                         .unit = has_unit ? reader->description : "",
                         .figures = prof_series_read_totals(&reader->series, &series),
                         .note = read_note(reader, series.node) ? reader->note : NULL};
    metric.is_namesake = !is_own && prof_metric_name_is_shared(metric.name);
    bool ok = prof_series_read_buckets(&reader->series, &series,
                                       find_earlier(reader, node, metric.name), &metric.figures) &&
              (metric.figures.count == 0 || prof_node_merge_metric(node, &metric));
    if (entry->kind == PROF_KIND_ZONE) {
        entry->node = node;
        ok = ok && prof_correct_selves(reader, entry, &metric, &metric.figures);
    }
    prof_figures_clear(&metric.figures);
    return ok;
}

static bool leads_to_wanted(ProfTrackReader *reader, const ProfEntry *entry)
{
    const ProfParsedPath *only = reader->only;
    if (!only || entry->depth > only->count)
        return !only || entry->depth == only->count + 1;
    return prof_name_has_form(prof_reader_name(reader, entry->name), only->names[entry->depth - 1]);
}

static bool admit_metric(ProfTrackReader *reader, ProfRef metric)
{
    const size_t places = sizeof reader->metrics / sizeof *reader->metrics;
    size_t place = prof_hash_pair(metric, 0) % places;
    while (reader->metrics[place] && reader->metrics[place] != metric)
        place = (place + 1) % places;
    if (!reader->metrics[place] && reader->metric_count < PROF_READER_MAX_METRICS) {
        reader->metrics[place] = metric;
        reader->metric_count++;
    }
    reader->unreadable |= !reader->metrics[place];
    return reader->metrics[place];
}

/* Having read more nodes than fit in the segment means that it is damaged: its tracks share
 * nodes. */
static bool has_read_too_much(ProfTrackReader *reader)
{
    const ProfSegmentView *view = reader->view;
    bool is_too_much = reader->nodes_read > view->size / sizeof(ProfSegNode) ||
                       prof_segment_view_has_read_too_much(view);
    reader->unreadable |= is_too_much;
    return is_too_much;
}

static bool add_fiber_anchor(ProfTrackReader *reader, ProfEntry anchor)
{
    const ProfListedTrack *home;
    if (!prof_reader_find_thread(reader, prof_load(prof_entry_stored(reader, &anchor)->parent),
                                 &home))
        return false;
    anchor.label = home ? home->label : NULL;
    return !home || prof_entries_add(&reader->nodes, anchor);
}

/* A device has no zones, and a thread no commands. */
static bool fits_in(const ProfTrackReader *reader, const ProfEntry *parent, unsigned kind)
{
    bool is_on_thread = reader->nodes.all[0].kind == PROF_KIND_THREAD;
    return parent->depth <= PROF_MAX_DEPTH && prof_seg_kind_may_contain(parent->kind, kind) &&
           !(is_on_thread ? prof_kind_is_command(kind) : kind == PROF_KIND_ANCHOR);
}

static bool read_node(ProfTrackReader *reader, const ProfSegTrack *track, const ProfSegNode *stored)
{
    uint8_t kind = prof_load(stored->kind);
    ProfRef metric = prof_load(stored->metric);
    if (kind > PROF_KIND_LAST || kind == PROF_KIND_VARIANT || (metric && !prof_kind_is_timed(kind)))
        return true; /* a later libprof's */

    ProfEntry found = {.ref = prof_segment_view_ref(reader->view, stored),
                       .name = prof_seg_node_name(stored),
                       .variant = kind == PROF_KIND_KERNEL ? prof_load(stored->variant) : 0,
                       .kind = kind,
                       .track = track};
    if (kind == PROF_KIND_ANCHOR && found.name == PROF_ANCHOR_FIBER)
        return add_fiber_anchor(reader, found);
    const ProfEntry *parent = prof_entries_find(&reader->nodes, prof_load(stored->parent));
    if (!parent && kind == PROF_KIND_SPAN && !metric)
        return prof_entries_add(&reader->foreign_spans, found) != NULL;
    if (!parent || !fits_in(reader, parent, kind)) {
        reader->unreadable |= !reader->only;
        return true;
    }
    found.parent = (uint32_t)(parent - reader->nodes.all);
    found.depth = parent->depth + (kind != PROF_KIND_ANCHOR);
    if (kind != PROF_KIND_ANCHOR && !leads_to_wanted(reader, &found))
        return true;

    ProfEntry *entry = prof_entries_add(&reader->nodes, found);
    if (!entry || kind == PROF_KIND_PATH || kind == PROF_KIND_ANCHOR ||
        (reader->only && entry->depth < reader->only->count))
        return entry != NULL;
    if (kind == PROF_KIND_COUNTER)
        return add_counter(reader, entry);
    if (kind == PROF_KIND_USAGE)
        return add_usage(reader, entry);
    if (metric)
        return !admit_metric(reader, metric) || add_metric(reader, entry, metric);
    return add_time(reader, entry);
}

static bool read_track(ProfTrackReader *reader, ProfListedTrack track)
{
    ProfSegmentView *view = reader->view;
    reader->nodes.count = 0;
    bool ok = prof_entries_add(&reader->nodes, prof_entry_of_root(&track));
    for (const ProfSegNode *node = prof_segment_view_node(view, track.root);
         ok && node && !has_read_too_much(reader) &&
         (node = prof_segment_view_next_node(view, track.stored, node, &reader->unreadable));) {
        /* A node's histogram and the track's later nodes all lie after it. */
        if (++reader->nodes_read % NODES_PER_RELEASE == 0)
            prof_segment_view_release_before(view, node);
        ok = read_node(reader, track.stored, node);
    }
    return ok && prof_correct_open_enclosers(reader);
}

/* Adds a span under the zone in which it began. */
static bool read_foreign_span(ProfTrackReader *reader, ProfEntry span)
{
    bool ok = prof_reader_climb_from(reader, prof_load(prof_entry_stored(reader, &span)->parent));
    if (!ok || reader->nodes.count == 0)
        return ok;
    span.parent = (uint32_t)reader->nodes.count - 1;
    span.depth = (uint16_t)reader->nodes.count;
    return add_time(reader, &span);
}

bool prof_tracks_read(ProfTracksRequest request, bool *unreadable)
{
    /* Not on the stack, which in a host may be a small thread's. */
    ProfTrackReader *reader = calloc(1, sizeof *reader);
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
    ok = ok && (request.only || prof_samples_read(reader));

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

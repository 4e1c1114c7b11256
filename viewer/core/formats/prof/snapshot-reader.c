/* Unpacks a snapshot from the SNAP chunk of a .prof file or a stream. The input is untrusted. */
#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"
#include "core/codec/figures-format.h"
#include "core/formats/prof/snapshot-format.h"
#include "snapshot/model/tally.h"

#include <math.h>

#define MAX_BYTES ((size_t)PROF_MAX_UNPACKED_MIB << 20)

typedef struct {
    ProfUnpacker *in;
    ProfOriginMap *origins;
    ProfTree *tree;
    const ProfRun *current;
    guint run; /* the number of `current` */
    size_t bytes;
} Reader;

static gboolean count_bytes(Reader *reader, size_t bytes)
{
    return prof_unpack_require(reader->in, (reader->bytes += bytes) <= MAX_BYTES);
}

static size_t size_of_text(const char *text)
{
    return text ? strlen(text) : 0;
}

static size_t size_of_buckets(const ProfFigures *figures)
{
    return prof_bucket_list_length(figures->buckets) * sizeof(ProfBucket);
}

static size_t size_of_node(const ProfNode *node)
{
    ProfNodeFields fields = prof_node_fields(node);
    size_t bytes = sizeof *node + sizeof fields + strlen(node->name) +
                   size_of_text(fields.location) + size_of_text(fields.description) +
                   fields.origin_count * sizeof(ProfOrigin) + size_of_buckets(node->figures);
    for (const ProfMetric *metric = fields.metrics; metric; metric = metric->next)
        bytes += sizeof *metric + strlen(metric->name) + strlen(metric->unit) +
                 size_of_text(metric->note) + size_of_buckets(&metric->figures);
    return bytes;
}

static void count_node_bytes(Reader *reader, const ProfNode *node)
{
    count_bytes(reader, size_of_node(node));
}

uint64_t prof_measure_unpacked(const ProfSnapshot *snapshot)
{
    uint64_t bytes = 0;
    for (const ProfNode *node = snapshot->tracks->top->first_child; node;
         node = prof_node_next(node))
        bytes += size_of_node(node) + size_of_text(prof_node_details(node)->track.group);
    for (const ProfRun *run = snapshot->runs; run; run = run->next)
        for (size_t i = 0; i < run->loss_count; i++)
            bytes += sizeof(ProfLoss) + size_of_text(run->losses[i].name);
    return bytes;
}

static ProfNode *append_node(Reader *reader, ProfNode *parent, ProfKind kind, const char *name)
{
    prof_unpack_require(reader->in, reader->tree->node_count < (size_t)PROF_MAX_MERGED_PATHS);
    return prof_abort_if_null(prof_tree_append(reader->tree, parent, kind, name));
}

static void copy_node(Reader *reader, ProfNode *parent, const ProfNode *old)
{
    ProfNode *node = append_node(reader, parent, old->kind, old->name);
    prof_abort_if_false(prof_node_merge(node, old));
    count_node_bytes(reader, node);
    PROF_FOR_EACH_CHILD (child, old)
        copy_node(reader, node, child);
}

/* Also checks any statistics that were imported from CSV, which for calls are never negative. */
static ProfFigures unpack_calls(Reader *reader, const ProfFigures *before)
{
    ProfFigures figures = prof_unpack_figures(reader->in, before);
    const ProfImportedStats *imported = figures.imported;
    if (imported) {
        const double cells[] = {imported->stddev, imported->trimmed_mean, imported->p50,
                                imported->p90,    imported->p99,          imported->p999};
        prof_unpack_require(reader->in, isnan(imported->mean));
        for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
            prof_unpack_require(reader->in, !(cells[i] < 0 || cells[i] > 0x1p64));
    }
    return figures;
}

static void unpack_metrics(Reader *reader, ProfNode *node, const ProfMetric *old)
{
    ProfUnpacker *in = reader->in;
    guint count = 0;
    for (uint64_t step; (step = prof_unpack(in, PROF_STEP_NEW_BUILT_IN)) != PROF_STEP_END;) {
        const ProfMetric *previous = step == PROF_STEP_CHANGE ? old : NULL;
        prof_unpack_require(in,
                            (step != PROF_STEP_CHANGE || previous) && count++ < PROF_MAX_METRICS);
        ProfMetric metric = {.name = previous ? previous->name : prof_unpack_text(in)};
        metric.unit = previous ? previous->unit : prof_unpack_text(in);
        metric.is_namesake = previous
                                 ? previous->is_namesake
                                 : step == PROF_STEP_NEW && prof_metric_name_is_shared(metric.name);
        metric.note = (char *)prof_unpack_optional_text(in);
        metric.figures = unpack_calls(reader, previous ? &previous->figures : &(ProfFigures){0});
        prof_abort_if_false(prof_node_merge_metric(node, &metric));
        prof_figures_clear(&metric.figures);
        old = previous ? previous->next : old;
    }
}

static void unpack_parts(Reader *reader, ProfNode *node, const ProfNodeFields *before)
{
    ProfUnpacker *in = reader->in;
    uint64_t parts = prof_unpack(in, PROF_PART_LOSSES - 1);
    prof_unpack_require(in, node->kind != PROF_KIND_PATH ||
                                !(parts & (PROF_PART_FIGURES | PROF_PART_METRICS)));
    ProfNodeFields calls = *before;
    if (parts & PROF_PART_TEXTS) {
        calls.location = prof_unpack_optional_text(in);
        calls.description = prof_unpack_optional_text(in);
    }
    ProfOrigin *origins = NULL;
    if (parts & PROF_PART_ORIGINS) {
        calls.origin_count = prof_unpack_count(in);
        calls.origins = origins = g_new(ProfOrigin, calls.origin_count);
        for (size_t i = 0; i < calls.origin_count; i++)
            origins[i] =
                (ProfOrigin){reader->run, prof_origin_map_unpack(reader->origins, in, reader->run)};
    }
    if (parts & PROF_PART_FIGURES && node->kind == PROF_KIND_COUNTER) {
        calls.figures = prof_unpack_figures(in, &before->figures);
        calls.values = prof_unpack_values(in, calls.figures.count);
        prof_unpack_require(in, calls.figures.count > 0 && !calls.figures.buckets);
    } else if (parts & PROF_PART_FIGURES) {
        calls.figures = unpack_calls(reader, &before->figures);
    }
    calls.metrics = parts & PROF_PART_METRICS ? NULL : before->metrics;
    prof_abort_if_false(prof_node_merge_fields(node, &calls));
    if (parts & PROF_PART_FIGURES)
        prof_figures_clear(&calls.figures);
    g_free(origins);
    if (parts & PROF_PART_METRICS)
        unpack_metrics(reader, node, before->metrics);
    prof_unpack_require(in, !prof_kind_has_own_metric(node->kind) || !prof_node_metrics(node));
    prof_unpack_require(in, node->kind != PROF_KIND_COUNTER ||
                                (!prof_node_metrics(node) && prof_node_values(node)));
    count_node_bytes(reader, node);
}

static void unpack_children(Reader *reader, ProfNode *parent, const ProfNode **old, guint depth);

static void unpack_node(Reader *reader, ProfNode *parent, const ProfNode *before, guint depth)
{
    ProfUnpacker *in = reader->in;
    ProfKind kind = before ? before->kind : (ProfKind)prof_unpack(in, PROF_KIND_LAST);
    const char *name = before ? before->name : prof_unpack_text(in);
    gboolean fits = depth == 0 ? kind == PROF_KIND_THREAD || kind == PROF_KIND_DEVICE
                    : kind == PROF_KIND_VARIANT ? parent->kind == PROF_KIND_KERNEL
                                                : prof_kind_may_contain(parent->kind, kind);
    if (!prof_unpack_require(in, fits && depth <= PROF_MAX_DEPTH + 2))
        return;
    ProfNode *node = append_node(reader, parent, kind, name);
    if (depth == 0) {
        const char *track_name = prof_unpack_text(in);
        prof_abort_if_false(
            prof_node_set_track(node, (ProfTrackInfo){reader->current, track_name,
                                                      prof_usual_threads(reader->current, kind)}));
        count_bytes(reader, strlen(name) + strlen(track_name));
    } else {
        ProfNodeFields fields = before ? prof_node_fields(before) : (ProfNodeFields){0};
        unpack_parts(reader, node, &fields);
    }
    const ProfNode *old = before ? before->first_child : NULL;
    unpack_children(reader, node, &old, depth + 1);
}

static void unpack_track(Reader *reader, ProfNode *root)
{
    ProfNodeDetails *details = prof_abort_if_null(prof_node_edit_details(root));
    details->track.threads = (uint32_t)prof_unpack(reader->in, UINT32_MAX);
    unpack_parts(reader, root, &(ProfNodeFields){0});
    prof_unpack_require(reader->in, !prof_node_has_calls(root));
}

static const ProfNode *next_old_node(Reader *reader, const ProfNode **old)
{
    const ProfNode *node = *old;
    prof_unpack_require(reader->in, node != NULL);
    *old = node ? node->next_sibling : NULL;
    return node;
}

static void unpack_children(Reader *reader, ProfNode *parent, const ProfNode **old, guint depth)
{
    for (uint64_t step; (step = prof_unpack(reader->in, depth > 1   ? PROF_STEP_KEEP
                                                        : depth > 0 ? PROF_STEP_TRACK
                                                                    : PROF_STEP_DROP));) {
        if (step == PROF_STEP_TRACK)
            unpack_track(reader, parent);
        else if (step == PROF_STEP_DROP)
            next_old_node(reader, old);
        else if (step != PROF_STEP_KEEP)
            unpack_node(reader, parent, step == PROF_STEP_NEW ? NULL : next_old_node(reader, old),
                        depth);
        const ProfNode *kept;
        for (uint64_t left = step == PROF_STEP_KEEP ? prof_unpack(reader->in, UINT32_MAX) : 0;
             left > 0 && (kept = next_old_node(reader, old)); left--)
            copy_node(reader, parent, kept);
    }
}

ProfSnapshot *prof_unpack_snapshot(ProfUnpacker *in, const ProfSnapshot *before,
                                   ProfOriginMap *origins)
{
    g_autoptr(ProfSnapshot) snapshot = prof_abort_if_null(prof_snapshot_new_like(before));
    ProfNode *top = snapshot->tracks->top;
    Reader reader = {.in = in, .origins = origins, .tree = snapshot->tracks};
    const ProfRun *old_run = before ? before->runs : NULL;
    const ProfNode *old = before ? before->tracks->top->first_child : NULL;
    for (ProfRun **link = &snapshot->runs; prof_unpack_has_more(in);
         link = &(*link)->next, reader.run++) {
        reader.current = *link = prof_unpack_run(in, old_run);
        old_run = old_run ? old_run->next : NULL;
        for (size_t i = 0; i < (*link)->loss_count; i++)
            count_bytes(&reader, sizeof(ProfLoss) + size_of_text((*link)->losses[i].name));
        /* Only a stream has a `before`, and it has one run. So no origin copied from `before` can
         * refer to a run that is gone. */
        prof_unpack_require(in, reader.run < (before ? 1 : PROF_MAX_RUNS));
        unpack_children(&reader, top, &old, 0);
    }
    prof_node_add_up(top);
    return prof_unpack_require(in, snapshot->runs != NULL) ? g_steal_pointer(&snapshot) : NULL;
}

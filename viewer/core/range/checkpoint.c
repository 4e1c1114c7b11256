#include "core/range/checkpoint.h"

#include "base/hash.h"
#include "core/base/out-of-memory.h"
#include "core/codec/figures-format.h"
#include "core/range/map-snapshot.h"
#include "core/range/sample-totals.h"
#include "segment/ticks.h"

#include <math.h>

#define MAX_CHECKPOINTS 128
#define MIN_CHECKPOINTS 4
#define MAX_BYTES ((size_t)64 << 20)

/* A node is looked up by one of its origins. Later nodes only ever gain origins, as threads end. */
typedef struct {
    uint64_t key;
    uint32_t metric; /* a hash of its name */
    uint32_t offset; /* in `packed` */
    ProfBucketList *buckets;
} Entry;

static Entry entry_for(ProfOrigin origin, const char *metric)
{
    return (Entry){.key = (uint64_t)origin.run << 32 | origin.node,
                   .metric = metric ? prof_hash_text(metric) : 0};
}

static int compare_entries(gconstpointer a, gconstpointer b)
{
    const Entry *first = a, *second = b;
    if (first->key != second->key)
        return first->key < second->key ? -1 : 1;
    return (first->metric > second->metric) - (first->metric < second->metric);
}

static const ProfFigures no_figures;

static void entry_clear(gpointer entry)
{
    prof_bucket_list_unref(((Entry *)entry)->buckets);
}

static void add_entry(ProfCheckpoint *self, GString *packed, Entry entry, ProfFigures figures)
{
    entry.buckets = prof_bucket_list_ref(g_steal_pointer(&figures.buckets));
    self->bytes += entry.buckets ? sizeof *entry.buckets + entry.buckets->size : 0;
    entry.offset = (uint32_t)packed->len;
    g_array_append_val(self->index, entry);
    prof_pack_figures(packed, &figures, &no_figures);
}

ProfCheckpoint *prof_checkpoint_new(const ProfSnapshot *snapshot, ProfTimestamp at)
{
    ProfCheckpoint *self = g_atomic_rc_box_new(ProfCheckpoint);
    *self = (ProfCheckpoint){.at = at,
                             .runs = prof_map_snapshot(snapshot, NULL, NULL),
                             .index = g_array_new(FALSE, FALSE, sizeof(Entry))};
    g_array_set_clear_func(self->index, entry_clear);
    GString *packed = g_string_new(NULL);
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node)) {
        ProfNodeFields calls = prof_node_fields(node);
        if (calls.origin_count == 0)
            continue;
        add_entry(self, packed, entry_for(calls.origins[0], NULL), calls.figures);
        if (node->kind == PROF_KIND_COUNTER)
            prof_pack_values(packed, &calls.values);
        for (const ProfMetric *metric = calls.metrics; metric; metric = metric->next)
            add_entry(self, packed, entry_for(calls.origins[0], metric->name), metric->figures);
    }
    g_array_sort(self->index, compare_entries);
    self->samples = prof_sample_totals_new(snapshot);
    self->bytes += g_bytes_get_size(self->samples) + packed->len + self->index->len * sizeof(Entry);
    for (const ProfRun *run = self->runs->runs; run; run = run->next)
        self->bytes += sizeof *run;
    self->packed = g_string_free_to_bytes(packed);
    return self;
}

ProfCheckpoint *prof_checkpoint_ref(ProfCheckpoint *checkpoint)
{
    return g_atomic_rc_box_acquire(checkpoint);
}

static void checkpoint_clear(gpointer data)
{
    ProfCheckpoint *self = data;
    prof_snapshot_free(self->runs);
    g_array_unref(self->index);
    g_bytes_unref(self->packed);
    g_bytes_unref(self->samples);
}

void prof_checkpoint_unref(ProfCheckpoint *checkpoint)
{
    g_atomic_rc_box_release_full(checkpoint, checkpoint_clear);
}

GPtrArray *prof_checkpoint_match_runs(const ProfCheckpoint *checkpoint,
                                      const ProfSnapshot *snapshot)
{
    GPtrArray *matched = g_ptr_array_new();
    ProfRun *then = checkpoint->runs->runs;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        g_ptr_array_add(matched, then && then->generation == run->generation ? then : NULL);
        then = then ? then->next : NULL;
    }
    return matched;
}

ProfTotals prof_checkpoint_read(const ProfCheckpoint *checkpoint, const GPtrArray *matched_runs,
                                const ProfNode *node, const char *metric)
{
    ProfTotals sum = {0};
    ProfNodeFields calls = prof_node_fields(node);
    for (size_t i = 0; i < calls.origin_count; i++) {
        ProfOrigin origin = calls.origins[i];
        Entry wanted = entry_for(origin, metric);
        guint place;
        if (origin.run >= matched_runs->len || !matched_runs->pdata[origin.run] ||
            !g_array_binary_search(checkpoint->index, &wanted, compare_entries, &place))
            continue;
        const Entry *entry = &g_array_index(checkpoint->index, Entry, place);
        gsize size;
        const guint8 *bytes = g_bytes_get_data(checkpoint->packed, &size);
        ProfUnpacker in = {bytes + entry->offset, bytes + size, FALSE};
        ProfTotals part = {.figures = prof_unpack_figures(&in, &no_figures)};
        part.figures.buckets = prof_bucket_list_ref(entry->buckets);
        if (node->kind == PROF_KIND_COUNTER)
            part.values = prof_unpack_values(&in, part.figures.count);
        prof_abort_if_false(prof_figures_merge(&sum.figures, &part.figures));
        prof_values_merge(&sum.values, &part.values);
        prof_figures_clear(&part.figures);
    }
    return sum;
}

static ProfTimestamp timestamp_at(const GPtrArray *list, guint place)
{
    return ((ProfCheckpoint *)list->pdata[place])->at;
}

/* The index of the checkpoint whose removal leaves the smallest gap for its age. It is never the
 * first or the last. */
static guint least_needed(const GPtrArray *list)
{
    ProfTimestamp now = timestamp_at(list, list->len - 1);
    double old = (double)(now - timestamp_at(list, 0)) / 4, least = INFINITY;
    guint found = 1;
    for (guint i = 1; i + 1 < list->len; i++) {
        double age = MIN((double)(now - timestamp_at(list, i)), old) + PROF_NS_PER_SECOND;
        double gap = (double)(timestamp_at(list, i + 1) - timestamp_at(list, i - 1)) / age;
        if (gap < least) {
            least = gap;
            found = i;
        }
    }
    return found;
}

size_t prof_checkpoints_measure(const GPtrArray *list)
{
    size_t bytes = 0;
    for (guint i = 0; list && i < list->len; i++)
        bytes += ((const ProfCheckpoint *)list->pdata[i])->bytes;
    return bytes;
}

GPtrArray *prof_checkpoints_add(const GPtrArray *list, ProfCheckpoint *newest)
{
    GPtrArray *longer = g_ptr_array_new_with_free_func((GDestroyNotify)prof_checkpoint_unref);
    for (guint i = 0; list && i < list->len; i++)
        g_ptr_array_add(longer, prof_checkpoint_ref(list->pdata[i]));
    g_ptr_array_add(longer, prof_checkpoint_ref(newest));
    while (longer->len > MAX_CHECKPOINTS ||
           (longer->len > MIN_CHECKPOINTS && prof_checkpoints_measure(longer) > MAX_BYTES))
        g_ptr_array_remove_index(longer, least_needed(longer));
    return longer;
}

#include "core/range/sample-totals.h"

typedef struct {
    uint64_t key;
    ProfSampleTotal total;
} Entry;

typedef struct Walk {
    void (*visit)(const struct Walk *walk, const ProfNode *node, uint64_t key);
    GArray *results;
    const GPtrArray *matched_runs; /* NULL while the totals are being made */
    GBytes *totals;
} Walk;

/* FNV-1a, in 64 bits: at 32, two of 50,000 paths would often share a key. */
static uint64_t extend_key(uint64_t key, const void *bytes, size_t size)
{
    for (const guint8 *byte = bytes; size-- > 0; byte++)
        key = (key ^ *byte) * UINT64_C(0x100000001B3);
    return key;
}

static uint64_t key_of_origin(ProfOrigin origin)
{
    return extend_key(UINT64_C(0xCBF29CE484222325), &origin, sizeof origin);
}

static uint64_t key_below(uint64_t key, const ProfNode *node)
{
    guint8 kind = node->kind;
    return extend_key(extend_key(key, &kind, 1), node->name, strlen(node->name) + 1);
}

/* Visits the sampled nodes below `parent`, but not below zones that have origins of their own. */
static void walk_samples(const Walk *walk, const ProfNode *parent, uint64_t key)
{
    PROF_FOR_EACH_CHILD (node, parent) {
        if (prof_kind_is_sampled(node->kind)) {
            uint64_t inner = key_below(key, node);
            walk->visit(walk, node, inner);
            walk_samples(walk, node, inner);
        } else if (node->kind == PROF_KIND_ZONE && prof_node_fields(node).origin_count == 0) {
            walk_samples(walk, node, key_below(key, node));
        }
    }
}

/* A zone is stored by its first origin, and looked up by all, since it gains more as threads end.
 */
static void walk_zones(const Walk *walk, const ProfNode *parent)
{
    PROF_FOR_EACH_CHILD (zone, parent) {
        if (zone->kind != PROF_KIND_ZONE || !zone->first_child)
            continue;
        ProfNodeFields calls = prof_node_fields(zone);
        for (size_t i = 0; i < calls.origin_count && (i == 0 || walk->matched_runs); i++)
            walk_samples(walk, zone, key_of_origin(calls.origins[i]));
        walk_zones(walk, zone);
    }
}

static void walk_snapshot(const Walk *walk, const ProfSnapshot *snapshot)
{
    const ProfNode *track = snapshot->tracks->top->first_child;
    guint number = 0;
    for (const ProfRun *run = snapshot->runs; run; run = run->next, number++) {
        gboolean is_wanted = run->sample_source != PROF_SAMPLED_NEVER &&
                             (!walk->matched_runs || walk->matched_runs->pdata[number]);
        for (; track && prof_node_run(track) == run; track = track->next_sibling) {
            if (!is_wanted)
                continue;
            walk_samples(walk, track, key_below(key_of_origin((ProfOrigin){number, 0}), track));
            walk_zones(walk, track);
        }
    }
}

static int compare_entries(gconstpointer a, gconstpointer b)
{
    const Entry *first = a, *second = b;
    return (first->key > second->key) - (first->key < second->key);
}

static void store(const Walk *walk, const ProfNode *node, uint64_t key)
{
    Entry entry = {key, {node->figures->count, (uint64_t)MIN(node->figures->total, UINT64_MAX)}};
    g_array_append_val(walk->results, entry);
}

GBytes *prof_sample_totals_new(const ProfSnapshot *snapshot)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    walk_snapshot(&(Walk){.visit = store, .results = entries}, snapshot);
    g_array_sort(entries, compare_entries);
    return g_bytes_new(entries->data, entries->len * sizeof(Entry));
}

static void look_up(const Walk *walk, const ProfNode *node, uint64_t key)
{
    gsize size;
    const Entry *entries = g_bytes_get_data(walk->totals, &size);
    const Entry *entry = bsearch(&(Entry){.key = key}, entries, size / sizeof(Entry), sizeof(Entry),
                                 compare_entries);
    if (!entry)
        return;
    if (node->number >= walk->results->len)
        g_array_set_size(walk->results, node->number + 1);
    ProfSampleTotal *sum = &g_array_index(walk->results, ProfSampleTotal, node->number);
    sum->count += entry->total.count;
    sum->ns += entry->total.ns;
}

GArray *prof_sample_totals_match(GBytes *totals, const GPtrArray *matched_runs,
                                 const ProfSnapshot *later)
{
    GArray *matched = g_array_new(FALSE, TRUE, sizeof(ProfSampleTotal));
    if (g_bytes_get_size(totals) > 0)
        walk_snapshot(&(Walk){look_up, matched, matched_runs, totals}, later);
    return matched;
}

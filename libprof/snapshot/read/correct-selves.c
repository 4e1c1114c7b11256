#include "snapshot/read/correct-selves.h"

#include "snapshot/model/self-time.h"

/* `origin` is 0 if the node has one already. A NULL metric is time. */
static bool add_shift(ProfTrackReader *reader, ProfNode *node, ProfRef origin,
                      const ProfMetric *metric, int64_t shift)
{
    ProfNodeFields fields = {.origins = &(ProfOrigin){reader->run_number, origin},
                             .origin_count = origin != 0};
    ProfMetric shifted = {.figures.self_shift = shift};
    if (metric) {
        shifted.name = metric->name;
        shifted.unit = metric->unit;
        shifted.is_namesake = metric->is_namesake;
        fields.metrics = &shifted;
    } else {
        fields.figures = shifted.figures;
    }
    return prof_node_merge_fields(node, &fields);
}

static const ProfTrackLabel *label_of(const ProfTrackReader *reader, const ProfEntry *entry)
{
    while (!entry->label)
        entry = &reader->nodes.all[entry->parent];
    return entry->label;
}

/* Changes the self of an entry's node, and leaves the sum of its thread's selves as it is. */
static bool shift_self(ProfTrackReader *reader, ProfEntry *entry, const ProfMetric *metric,
                       ProfU128 amount, int sign)
{
    if (amount == 0 || amount > INT64_MAX || !prof_metric_nests(prof_metric_kind(metric)))
        return true;
    ProfNode *node = prof_entry_make_node(reader, entry);
    if (!node || node == node->root)
        return node != NULL;
    ProfRef origin = entry->kind == PROF_KIND_ANCHOR && !entry->has_shifted ? entry->ref : 0;
    ProfRef root_origin =
        prof_node_fields(node->root).origin_count ? 0 : label_of(reader, entry)->first_root;
    entry->has_shifted = true;
    return add_shift(reader, node, origin, metric, sign * (int64_t)amount) &&
           add_shift(reader, node->root, root_origin, metric, -sign * (int64_t)amount);
}

static ProfEntry *path_anchor_of(const ProfTrackReader *reader, const ProfEntry *entry)
{
    ProfEntry *parent = &reader->nodes.all[entry->parent];
    return entry->kind == PROF_KIND_ZONE && parent->kind == PROF_KIND_ANCHOR && !parent->label
               ? parent
               : NULL;
}

uint64_t prof_entry_lent(const ProfTrackReader *reader, const ProfEntry *entry)
{
    bool may_have = entry->kind == PROF_KIND_ZONE && !prof_entry_is_behind_reset(reader, entry);
    return may_have ? prof_series_read_lent(&reader->series, prof_entry_stored(reader, entry)) : 0;
}

bool prof_correct_selves(ProfTrackReader *reader, ProfEntry *zone, const ProfMetric *metric,
                         const ProfFigures *own)
{
    ProfEntry *anchor = path_anchor_of(reader, zone);
    if (anchor && own->open > 0 && own->open <= INT64_MAX &&
        !prof_entries_add(&reader->open_enclosers,
                          (ProfEntry){.ref = prof_load(prof_entry_stored(reader, anchor)->encloser),
                                      .lent = (uint64_t)own->open}))
        return false;
    return (!anchor || shift_self(reader, anchor, metric, own->total + own->open, +1)) &&
           shift_self(reader, zone, metric, prof_entry_lent(reader, zone), -1);
}

bool prof_correct_open_enclosers(ProfTrackReader *reader)
{
    bool ok = true;
    for (size_t i = 0; ok && i < reader->open_enclosers.count; i++) {
        const ProfEntry *open = &reader->open_enclosers.all[i];
        ProfEntry *encloser = prof_entries_find(&reader->nodes, open->ref);
        if (encloser && encloser->kind == PROF_KIND_ZONE && encloser->node)
            ok = shift_self(reader, encloser, NULL, open->lent, -1);
    }
    reader->open_enclosers.count = 0;
    return ok;
}

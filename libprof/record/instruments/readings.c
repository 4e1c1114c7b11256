/* Nodes are made before the first reading and updated after the last, and the end reads in reverse
 * order, so that the instruments measure as little of libprof as they can. */
#include "record/instruments/readings.h"

#include "base/hash.h"
#include "record/instruments/instrument-list.h"
#include "record/store/losses.h"
#include "record/thread/thread.h"
#include "record/tracks/series.h"

/* Ties a reading to one call of the zone, and to one period in which its instrument was on. */
static uint64_t call_id_of(const ProfSegNode *zone, uint32_t serial)
{
    return prof_hash_word(prof_token_of(zone), serial) | 1;
}

/* NULL if the instrument is off. */
static ProfSegNode *find_node(const ProfSegNode *zone, const ProfInstrument *instrument,
                              uint32_t *serial)
{
    *serial = prof_acquire(instrument->serial);
    return *serial % 2 ? prof_track_find(prof_thread.track, zone->parent,
                                         prof_metric_key(zone, instrument->text))
                       : NULL;
}

static void count_failure(const ProfInstrument *instrument, uint32_t serial)
{
    if (prof_load(instrument->serial) == serial)
        prof_count_loss(PROF_LOSS_NO_READING, instrument->text);
}

void prof_instruments_begin(ProfSegNode *zone)
{
    ProfInstrument *first;
    size_t count = prof_instrument_list_get(&first);
    for (const ProfInstrument *each = first; each < first + count; each++)
        if (prof_acquire(each->serial) % 2 &&
            !prof_track_series(prof_thread.track, prof_at(zone->parent),
                               prof_metric_key(zone, each->text)))
            prof_count_loss(PROF_LOSS_MEMORY, 0);

    for (ProfInstrument *each = first; each < first + count; each++) {
        uint32_t serial;
        ProfInstrumentValue reading;
        ProfSegNode *node = find_node(zone, each, &serial);
        if (node && prof_instrument_read(each, serial, &reading)) {
            prof_store(node->open_since, reading.value);
            prof_store(node->items, reading.gaps);
            node->token = call_id_of(zone, serial);
            prof_zone_note_extras(zone);
        } else if (node) {
            count_failure(each, serial);
        }
    }
}

/* The two readings lie outside the call, and each takes longer than a short zone does. A thread
 * that ran throughout has used just the call's time. */
static uint64_t without_own_cost(const ProfInstrument *instrument, uint64_t amount, uint64_t ns)
{
    const ProfBuiltIn *built_in = prof_load(instrument->built_in);
    if (!built_in || !built_in->is_cpu_time || amount <= ns)
        return amount;
    return amount > INT64_MAX ? 0 : ns; /* the first is an estimate that was corrected */
}

void prof_instruments_end(const ProfSegNode *zone, uint64_t ns)
{
    ProfInstrument *first;
    ProfRef measured = 0; /* the nodes to update, linked by sibling_hint */
    for (size_t i = prof_instrument_list_get(&first); i-- > 0;) {
        uint32_t serial;
        ProfInstrumentValue reading;
        ProfSegNode *node = find_node(zone, &first[i], &serial);
        if (!node || node->token != call_id_of(zone, serial))
            continue;
        if (prof_instrument_read(&first[i], serial, &reading) && reading.gaps == node->items) {
            prof_store(node->open_since,
                       without_own_cost(&first[i], reading.value - node->open_since, ns));
            node->sibling_hint = measured;
            measured = prof_ref_of(node);
        } else {
            count_failure(&first[i], serial);
        }
    }
    while (measured) {
        ProfSegNode *node = prof_at(measured);
        prof_series_add_metric(prof_thread.track, node, zone, node->open_since);
        measured = node->sibling_hint;
    }
}

void prof_instruments_abandon(const ProfSegNode *zone)
{
    ProfInstrument *first;
    size_t count = prof_instrument_list_get(&first);
    for (const ProfInstrument *each = first; each < first + count; each++) {
        uint32_t serial;
        ProfSegNode *node = find_node(zone, each, &serial);
        if (node && node->token == call_id_of(zone, serial)) {
            node->token = 0;
            count_failure(each, serial);
        }
    }
}

void prof_instruments_move(const ProfTrack *old_track, const ProfSegNode *old_zone)
{
    ProfInstrument *first;
    size_t count = prof_instrument_list_get(&first);
    for (const ProfInstrument *each = first; each < first + count; each++) {
        ProfSeriesKey key = prof_metric_key(old_zone, each->text);
        const ProfSegNode *old = prof_track_find(old_track, old_zone->parent, key);
        if (!old || old->token != call_id_of(old_zone, prof_acquire(each->serial)))
            continue;
        ProfSegNode *node =
            prof_track_series(prof_thread.track, prof_at(prof_thread.zone->parent), key);
        if (!node) {
            prof_count_loss(PROF_LOSS_MEMORY, 0);
            continue;
        }
        prof_store(node->open_since, old->open_since);
        prof_store(node->items, old->items);
        node->token = old->token;
    }
}

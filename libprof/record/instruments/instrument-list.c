#include "record/instruments/instrument-list.h"

#include "record/store/lock.h"
#include "record/store/losses.h"
#include "record/store/names.h"
#include "record/store/warn.h"
#include "record/thread/thread.h"
#include "segment/ticks.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_INSTRUMENTS 1024
#define MAX_REMOVAL_NS PROF_NS_PER_SECOND
#define RETRY_NS 50000
#define SEPARATORS ", "

static ProfInstrument instruments[MAX_INSTRUMENTS];
static size_t instrument_count, count_on;

size_t prof_instrument_list_get(ProfInstrument **entries)
{
    *entries = instruments;
    return prof_acquire(instrument_count);
}

static ProfInstrument *find(const char *metric)
{
    for (size_t i = 0; i < instrument_count; i++)
        if (strcmp(instruments[i].metric, metric) == 0)
            return &instruments[i];
    return NULL;
}

static bool is_on(const ProfInstrument *instrument)
{
    return instrument->serial % 2;
}

static void toggle(ProfInstrument *instrument)
{
    prof_publish(instrument->serial, instrument->serial + 1);
    count_on += is_on(instrument) ? 1 : -1;
    prof_mode_set(PROF_MODE_INSTRUMENTS, count_on > 0);
}

/* If the metric is new, its entry takes `wanted`'s metric and unit (transfer full), and
 * `wanted->metric` becomes NULL to say so. Needs the lock. */
static int turn_on(ProfInstrument *wanted)
{
    ProfInstrument *entry = find(wanted->metric);
    if (entry && is_on(entry))
        return -EEXIST;
    if (entry && strcmp(entry->unit, wanted->unit) != 0)
        return -EINVAL;
    if (!entry) {
        if (instrument_count == MAX_INSTRUMENTS)
            return -ENOSPC;
        entry = &instruments[instrument_count];
        *entry = (ProfInstrument){.metric = wanted->metric,
                                  .unit = wanted->unit,
                                  .text = prof_name_add_described(wanted->metric, wanted->unit)};
        if (!entry->text)
            return -ENOMEM;
        wanted->metric = NULL;
        prof_publish(instrument_count, instrument_count + 1);
    }
    prof_fence_before_overwrite();
    prof_store(entry->built_in, wanted->built_in);
    prof_store(entry->read, wanted->read);
    prof_store(entry->data, wanted->data);
    toggle(entry);
    return 0;
}

static int turn_on_built_in(const ProfBuiltIn *built_in)
{
    int result = prof_built_in_probe(built_in);
    ProfInstrument wanted = {built_in->metric, built_in->unit, .built_in = built_in};
    return result < 0 ? result : turn_on(&wanted);
}

static void turn_on_by_name(const char *name, size_t length)
{
    const ProfBuiltIn *built_in = prof_built_in_find(name, length);
    int result = built_in ? turn_on_built_in(built_in) : -EINVAL;
    if (result == 0 || result == -EEXIST)
        return;

    char shown[64], choices[256];
    snprintf(shown, sizeof shown, "%.*s", (int)length, name);
    const char *metric = built_in ? built_in->metric : shown;
    if (prof_name_find(metric))
        return; /* the variable names it twice, and one warning is enough */
    prof_built_in_list(choices, sizeof choices);
    prof_warn("PROF_INSTRUMENTS: leaving out %s: %s%s", metric,
              built_in ? prof_built_in_explain(result) : "the choices are ",
              built_in ? "" : choices);
    prof_count_named_loss(PROF_LOSS_NO_INSTRUMENT, metric);
}

void prof_instrument_list_start(void)
{
    for (ProfInstrument *each = instruments; each < instruments + instrument_count; each++) {
        each->text = prof_name_add_described(each->metric, each->unit);
        each->readers = 0;
    }
}

void prof_instrument_list_turn_on(const char *names)
{
    for (; names && *(names += strspn(names, SEPARATORS)); names += strcspn(names, SEPARATORS))
        turn_on_by_name(names, strcspn(names, SEPARATORS));
}

/* The texts are not kept in the segment, which a forked child does not share. */
int prof_instrument_list_add_custom(const char *metric, const char *unit, uint64_t (*read)(void *),
                                    void *data)
{
    char *texts;
    if (asprintf(&texts, "%s%c%s", metric, '\0', unit && *unit ? unit : "count") < 0)
        return -ENOMEM;
    ProfInstrument wanted = {texts, texts + strlen(texts) + 1, .read = read, .data = data};
    prof_lock_between_forks();
    int result = turn_on(&wanted);
    prof_unlock();
    if (wanted.metric)
        free(texts);
    return result;
}

int prof_instrument_list_add_built_in(const char *metric)
{
    const ProfBuiltIn *built_in = prof_built_in_find(metric, strlen(metric));
    prof_lock_between_forks();
    int result = built_in ? turn_on_built_in(built_in) : -EINVAL;
    prof_unlock();
    return result;
}

static bool wait_for_readers(ProfInstrument *instrument)
{
    /* Paired with the fence in prof_instrument_read(): either that thread sees the new serial, or
     * this one sees it among the readers. */
    prof_fence_before_check();
    uint64_t deadline = prof_read_clock(CLOCK_MONOTONIC) + MAX_REMOVAL_NS;
    while (prof_acquire(instrument->readers) > 0) {
        if (prof_thread.is_in_instrument || prof_read_clock(CLOCK_MONOTONIC) > deadline)
            return false;
        prof_nap(RETRY_NS);
    }
    return true;
}

int prof_instrument_list_remove(const char *metric)
{
    prof_lock_between_forks();
    ProfInstrument *instrument = find(metric);
    const ProfBuiltIn *built_in = instrument ? NULL : prof_built_in_find(metric, strlen(metric));
    if (built_in)
        instrument = find(built_in->metric);
    bool was_on = instrument && is_on(instrument);
    if (was_on)
        toggle(instrument);
    prof_unlock();
    return instrument && !wait_for_readers(instrument) ? -EBUSY : was_on ? 0 : -ENOENT;
}

bool prof_instrument_read(ProfInstrument *instrument, uint32_t serial, ProfInstrumentValue *reading)
{
    const ProfBuiltIn *built_in = prof_load(instrument->built_in);
    if (built_in)
        return prof_built_in_read(built_in, prof_thread.track, reading);

    uint64_t (*read)(void *) = prof_load(instrument->read);
    void *data = prof_load(instrument->data);
    prof_add(instrument->readers, 1);
    prof_fence_before_check();
    bool is_unchanged = prof_load(instrument->serial) == serial;
    if (is_unchanged) {
        prof_thread.is_in_instrument = true;
        *reading = (ProfInstrumentValue){.value = read(data)};
        prof_thread.is_in_instrument = false;
    }
    prof_add_and_publish(instrument->readers, -1);
    return is_unchanged;
}

/* Which instruments are on. Entries are changed under the lock, and are never moved or removed, so
 * any thread may go through them. */
#pragma once

#include "record/built-in-instruments.h"

typedef struct {
    const char *metric, *unit;
    ProfRef text;     /* the metric, in this run's segment */
    uint32_t serial;  /* odd while it is on */
    uint32_t readers; /* threads inside `read` */
    const ProfBuiltIn *built_in;
    uint64_t (*read)(void *);
    void *data;
} ProfInstrument;

/* Returns how many entries there are. */
size_t prof_instrument_list_get(ProfInstrument **entries);

/* For a new run: carries on with a forked child's. Needs the lock. */
void prof_instrument_list_start(void);

/* As in PROF_INSTRUMENTS; it may be NULL. Needs the lock. */
void prof_instrument_list_turn_on(const char *names);

/* False if it could not be read, or is no longer as it was at `serial`. */
bool prof_instrument_read(ProfInstrument *instrument, uint32_t serial,
                          ProfInstrumentValue *reading);

/* Which instruments are on. Entries are changed under the lock, and are never moved or removed, so
 * any thread may go through them. */
#pragma once

#include "record/instruments/built-in-instruments.h"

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

/* The work of prof_instrument_add() and prof_instrument_remove(), with the results that prof.h
 * lists. The run must have started. The texts are copied, and `unit` is (nullable). */
int prof_instrument_list_add_custom(const char *metric, const char *unit, uint64_t (*read)(void *),
                                    void *data);
int prof_instrument_list_add_built_in(const char *metric);
int prof_instrument_list_remove(const char *metric);

/* False if it could not be read, or is no longer as it was at `serial`. */
bool prof_instrument_read(ProfInstrument *instrument, uint32_t serial,
                          ProfInstrumentValue *reading);

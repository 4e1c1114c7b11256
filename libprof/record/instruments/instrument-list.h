/* The process's instruments, and which of them are on. An instrument is a running total, such as
 * CPU time, that is read around each zone. Entries are changed under the lock, and are never moved
 * or removed, so any thread may go through them. */
#pragma once

#include "record/instruments/built-in-instruments.h"

typedef struct {
    const char *metric, *unit;
    ProfRef text;     /* the metric, in this run's segment */
    uint32_t serial;  /* grows at each turning on or off; odd while on */
    uint32_t readers; /* threads inside `read` */
    const ProfBuiltIn *built_in;
    uint64_t (*read)(void *);
    void *data;
} ProfInstrument;

/* Gives the entries (transfer none), and returns how many there are. */
size_t prof_instrument_list_get(ProfInstrument **entries);

/* For a new run: stores the names of the instruments that a forked child inherits. Needs the
 * lock. */
void prof_instrument_list_start(void);

/* Turns on the built-in instruments in `names` (nullable), a list as in PROF_INSTRUMENTS. Needs the
 * lock. */
void prof_instrument_list_turn_on(const char *names);

/* The work of prof_instrument_add() and prof_instrument_remove(), with the results that prof.h
 * lists. The run must have started. The texts are copied, and `unit` is (nullable). */
int prof_instrument_list_add_custom(const char *metric, const char *unit, uint64_t (*read)(void *),
                                    void *data);
int prof_instrument_list_add_built_in(const char *metric);
int prof_instrument_list_remove(const char *metric);

/* False if the instrument could not be read, or has been turned off since it had this `serial`. */
bool prof_instrument_read(ProfInstrument *instrument, uint32_t serial,
                          ProfInstrumentValue *reading);

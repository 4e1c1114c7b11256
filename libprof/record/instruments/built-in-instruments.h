/* The instruments that libprof provides itself, such as cpu_time and cycles. */
#pragma once

#include "record/instruments/perf-events.h"

typedef struct {
    const char *metric, *unit;
    uint64_t (*read)(void); /* NULL if the value comes from `event` */
    ProfPerfEvent event;
    bool is_cpu_time; /* it cannot pass more quickly than time does */
} ProfBuiltIn;

/* Finds an instrument by the first `length` bytes of `name`: in any letter case, and with '-' for
 * '_' as perf spells them. Returns (transfer none) (nullable). */
const ProfBuiltIn *prof_built_in_find(const char *name, size_t length);

/* Writes the names of all the instruments, for a message. */
void prof_built_in_list(char *text, size_t size);

/* Returns 0 if this machine can count the instrument, or -errno. */
int prof_built_in_probe(const ProfBuiltIn *built_in);

/* Why prof_built_in_probe() failed, for a message (transfer none). */
const char *prof_built_in_explain(int error);

bool prof_built_in_read(const ProfBuiltIn *built_in, ProfTrack *track,
                        ProfInstrumentValue *reading);

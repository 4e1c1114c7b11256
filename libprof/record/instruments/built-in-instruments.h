#pragma once

#include "record/instruments/perf-events.h"

typedef struct {
    const char *metric, *unit;
    uint64_t (*read)(void); /* NULL if it is `event` */
    ProfPerfEvent event;
} ProfBuiltIn;

/* In any letter case, and with '-' for '_' as perf spells them. NULL if there is none. */
const ProfBuiltIn *prof_built_in_find(const char *name, size_t length);

/* Their names, for a message. */
void prof_built_in_list(char *text, size_t size);

/* Returns 0 if this machine can give it, or -errno. */
int prof_built_in_probe(const ProfBuiltIn *built_in);

const char *prof_built_in_explain(int error);

bool prof_built_in_read(const ProfBuiltIn *built_in, ProfTrack *track,
                        ProfInstrumentValue *reading);

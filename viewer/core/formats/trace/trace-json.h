/* Writes the JSON text of a Chrome trace's events, and assigns the pids of its processes. */
#pragma once

#include "core/history/history-slice.h"

#include <stdio.h>

typedef struct {
    FILE *out;
    GString *text;
    const char *separator;
    ProfTimestamp origin; /* subtracted from timestamps, since a trace has no negative times */
    GArray *pids;         /* for each run */
    GHashTable *used_pids;
    GPtrArray *names;   /* each series' "cat" and "name" fields; NULL until first needed */
    GHashTable *quoted; /* the JSON of lasting texts, by their address */
} ProfTraceJson;

/* A row of the trace's viewer. */
typedef struct {
    int pid, tid;
} ProfTraceTrack;

void prof_trace_json_init(ProfTraceJson *json, FILE *out);
void prof_trace_json_clear(ProfTraceJson *json);

/* The run's pid in the trace: its real one, unless that is unknown or another run has it too. */
int prof_trace_json_pid(ProfTraceJson *json, const ProfHistorySlice *slice, guint run);

/* An event is begun, given fields, and ended. `key` is the raw JSON that precedes the value, such
 * as ",\"dur\":". */
void prof_trace_json_begin(ProfTraceJson *json, char phase, ProfTraceTrack track, ProfTimestamp at);
void prof_trace_json_name(ProfTraceJson *json, const ProfSeries *series);
void prof_trace_json_text(ProfTraceJson *json, const char *key, const char *text);
/* The same, but quicker, for a text that lasts as long as the history. */
void prof_trace_json_lasting_text(ProfTraceJson *json, const char *key, const char *text);
void prof_trace_json_number(ProfTraceJson *json, const char *key, uint64_t number);
void prof_trace_json_time(ProfTraceJson *json, const char *key, int64_t ns);
void prof_trace_json_end(ProfTraceJson *json, const char *closing);

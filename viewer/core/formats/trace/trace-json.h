/* The text of a trace's events, and the numbers of its processes and threads. */
#pragma once

#include "core/history/history-slice.h"

#include <stdio.h>

typedef struct {
    FILE *out;
    GString *text;
    const char *separator;
    ProfTimestamp origin; /* a trace has no negative times */
    GArray *pids;         /* for each run */
    GHashTable *pids_taken;
    GPtrArray *names; /* quoted, for each series; or NULL until needed */
} ProfTraceJson;

/* A row of the trace's viewer. */
typedef struct {
    int pid, tid;
} ProfTraceTrack;

void prof_trace_json_init(ProfTraceJson *json, FILE *out);
void prof_trace_json_clear(ProfTraceJson *json);

/* Its real pid, unless a run on another host has that too. */
int prof_trace_json_pid(ProfTraceJson *json, const ProfHistorySlice *slice, guint run);

/* An event is begun, given fields, and ended. `key` is such as ",\"dur\":". */
void prof_trace_json_begin(ProfTraceJson *json, char phase, ProfTraceTrack track, ProfTimestamp at);
void prof_trace_json_name(ProfTraceJson *json, const ProfSeries *series);
void prof_trace_json_text(ProfTraceJson *json, const char *key, const char *text);
void prof_trace_json_number(ProfTraceJson *json, const char *key, uint64_t number);
void prof_trace_json_time(ProfTraceJson *json, const char *key, int64_t ns);
void prof_trace_json_end(ProfTraceJson *json, const char *closing);

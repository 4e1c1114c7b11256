/* Reads the JSON of a Chrome trace as a stream, and hands over each event's fields. */
#pragma once

#include "core/formats/import/input-file.h"

typedef enum {
    PROF_FIELD_PHASE,
    PROF_FIELD_NAME,
    PROF_FIELD_CATEGORY,
    PROF_FIELD_PID,
    PROF_FIELD_TID,
    PROF_FIELD_TIME,
    PROF_FIELD_DURATION,
    PROF_FIELD_ID,        /* which belongs to its process */
    PROF_FIELD_GLOBAL_ID, /* which does not */
    PROF_FIELD_SCOPE,
    PROF_FIELD_ARGUMENT_NAME,
    PROF_FIELD_COUNT,
} ProfTraceField;

typedef struct {
    /* Numbers are kept as they were written. One that is absent is empty. */
    GString *texts[PROF_FIELD_COUNT];
    GString *numbers; /* of its "args": a key and a number in turn, each with a NUL */
    gboolean is_open; /* libprof's mark of a call that had not ended */
} ProfTraceFields;

typedef gboolean (*ProfTraceFieldsFunc)(const ProfTraceFields *fields, gpointer data,
                                        GError **error);

/* A trace that stops early is read up to there, with a text in `notices`. */
gboolean prof_trace_parse(ProfInputFile *file, ProfTraceFieldsFunc take, gpointer data,
                          GPtrArray *notices, GError **error);

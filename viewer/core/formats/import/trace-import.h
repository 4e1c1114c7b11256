/* Reads a Chrome trace into a snapshot and a history. */
#pragma once

#include "core/formats/import/input-file.h"
#include "core/history/history.h"

/* Every pointer but `notices` is (nullable). */
typedef struct {
    ProfHistory *history;
    guint first_run; /* the number that the trace's first run gets there */
    gboolean (*wants)(const ProfRun *run, gconstpointer data); /* the runs for the history */
    gconstpointer data;
    GPtrArray *notices;
    ProfJob *job;
} ProfTraceImport;

/* Returns (transfer full) the snapshot, with a run for each process. */
ProfSnapshot *prof_trace_import(ProfInputFile *file, const ProfTraceImport *options,
                                GError **error);

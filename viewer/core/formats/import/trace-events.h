/* Turns the events of a Chrome trace into calls and values, ready to be sorted, and lists its
 * threads and names. */
#pragma once

#include "core/base/interval.h"
#include "core/formats/import/event-sorter.h"
#include "core/formats/import/input-file.h"

typedef struct {
    char *pid;
    const char *name, *label; /* (nullable) */
    GPtrArray *tracks;        /* (element-type ProfImportedTrack) */
    uint64_t stray_ends;
} ProfImportedProcess;

typedef struct {
    ProfImportedProcess *process;
    guint number;
    char *tid;
    const char *name;                 /* (nullable) */
    gboolean has_zones, has_commands; /* the first stands for spans and counters too */
    ProfInterval last_call;
    gboolean lists_inner_first, is_queue;
} ProfImportedTrack;

typedef struct {
    GPtrArray *processes, *tracks; /* (element-type ProfImportedProcess), and ProfImportedTrack */
    GPtrArray *names;              /* (element-type utf8) */
    ProfEventSorter *events;       /* calls, open calls and values */
    uint64_t count;
    ProfInterval extent;
} ProfTraceEvents;

/* What had to be left out is added to `notices`. `self` must be cleared either way. */
gboolean prof_trace_events_read(ProfTraceEvents *self, ProfInputFile *file, GPtrArray *notices,
                                GError **error);
void prof_trace_events_clear(ProfTraceEvents *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProfTraceEvents, prof_trace_events_clear)

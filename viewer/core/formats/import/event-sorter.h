/* Sorts a trace's events by their time, in fixed memory. What does not fit waits in a temporary
 * file, as sorted batches. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef enum {
    PROF_EVENT_CALL,
    PROF_EVENT_OPEN_CALL,
    /* These have no `ns`. */
    PROF_EVENT_VALUE,
    PROF_EVENT_BEGIN,
    PROF_EVENT_END,
} ProfTraceEventType;

typedef struct {
    int64_t at;
    union {
        int64_t ns;
        double value;
        uint64_t pair; /* the same for a begin and its end */
    };
    uint32_t order; /* among events of one time and length */
    uint32_t track, name;
    uint8_t type; /* a ProfTraceEventType */
    uint8_t kind; /* a ProfKind */
} ProfTraceEvent;

typedef struct ProfEventSorter ProfEventSorter;

/* It holds up to `batch_length` events in memory. */
ProfEventSorter *prof_event_sorter_new(guint batch_length);
void prof_event_sorter_free(ProfEventSorter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfEventSorter, prof_event_sorter_free)

gboolean prof_event_sorter_add(ProfEventSorter *self, const ProfTraceEvent *event, GError **error);

typedef gboolean (*ProfTraceEventFunc)(const ProfTraceEvent *event, gpointer data, GError **error);

/* Calls `take` for each event, once: by time, and a longer call before a shorter. */
gboolean prof_event_sorter_drain(ProfEventSorter *self, ProfTraceEventFunc take, gpointer data,
                                 GError **error);

/* One sampled process as the collector follows it: its threads, their states, and their zones.
 * Whatever is to be filed is appended to `out`. */
#pragma once

#include "core/sampling/clock-map.h"
#include "core/sampling/record.h"
#include "core/sampling/zone-join.h"

typedef struct {
    guint number;
    int pid;
    uint64_t known_at; /* when it began, or made its segment */
    char *name;
    const ProfClockMap *clocks;
    GHashTable *threads;
    ProfSegmentView view; /* its `base` is NULL until it has a segment */
    ProfZoneJoin *join;   /* likewise */
    uint64_t asked_at;    /* for the rings of long calls */
} ProfSampledProcess;

ProfSampledProcess *prof_sampled_process_new(guint number, int pid, uint64_t time,
                                             const ProfClockMap *clocks);
void prof_sampled_process_free(gpointer process);

/* It shares the mapping of `view`. */
void prof_sampled_process_set_run(ProfSampledProcess *process, ProfSegmentView *view);

/* Call before each batch of records, none of which is older than `oldest`. */
void prof_sampled_process_start_round(ProfSampledProcess *process, uint64_t oldest);

/* Returns (transfer none) (nullable) a thread's name. */
const char *prof_sampled_process_get_thread_name(ProfSampledProcess *process, int tid);

/* `name` is (nullable). */
void prof_sampled_process_name_thread(ProfSampledProcess *process, int tid, const char *name);

/* For a SAMPLE, SWITCH, POLL or THREAD_EXIT (transfer full). */
void prof_sampled_process_take(ProfSampledProcess *process, ProfRecord *record, GPtrArray *out);

/* Reports the stretches that are under way, as far as `time`. */
void prof_sampled_process_flush(ProfSampledProcess *process, uint64_t time, GPtrArray *out);

/* For when records have been lost. */
void prof_sampled_process_forget_states(ProfSampledProcess *process);

/* These two are for a source that says nothing of threads' states and ends. They add to the records
 * that are yet to be taken. */
void prof_sampled_process_poll(ProfSampledProcess *process, GPtrArray *records);
void prof_sampled_process_find_ended_threads(ProfSampledProcess *process, GPtrArray *records);

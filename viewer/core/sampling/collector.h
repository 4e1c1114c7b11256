/* The quick half of a sampler. It puts a source's records in order, follows the processes, and
 * finds each sample's zone before the program has overwritten the evidence. For one thread at a
 * time. */
#pragma once

#include "core/sampling/record.h"

typedef struct ProfCollector ProfCollector;

/* `add_runs` appends a RUN record for each segment that has been made since its last call. Unless
 * `only_pid` is 0, other processes are ignored. */
ProfCollector *prof_collector_new(ProfRecordSource *source, int only_pid,
                                  void (*add_runs)(GPtrArray *records, gpointer data),
                                  gpointer data);
void prof_collector_free(ProfCollector *collector);

/* Returns (transfer full) (element-type ProfRecord) what is to be filed. After `is_final`, every
 * process has ended. */
GPtrArray *prof_collector_collect(ProfCollector *collector, gboolean is_final);

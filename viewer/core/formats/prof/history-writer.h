/* Packs a history's slices, each with only what the earlier ones have not said. */
#pragma once

#include "core/base/job.h"
#include "core/history/history-slice.h"

#include <stdio.h>

typedef struct ProfHistoryWriter ProfHistoryWriter;

ProfHistoryWriter *prof_history_writer_new(void);
void prof_history_writer_free(ProfHistoryWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfHistoryWriter, prof_history_writer_free)

/* It ends with PROF_WIRE_DONE. `job` may be NULL. */
void prof_history_write(ProfHistoryWriter *writer, FILE *file, const ProfHistorySlice *slice,
                        ProfJob *job);

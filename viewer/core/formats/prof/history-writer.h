/* Writes slices of a history as the chunks of a .prof file or a stream. Series and lanes that an
 * earlier slice has described are not repeated. */
#pragma once

#include "core/base/job.h"
#include "core/history/history-slice.h"

#include <stdio.h>

typedef struct ProfHistoryWriter ProfHistoryWriter;

ProfHistoryWriter *prof_history_writer_new(void);
void prof_history_writer_free(ProfHistoryWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfHistoryWriter, prof_history_writer_free)

/* Writes the slice's chunks, and PROF_WIRE_DONE after them. `job` is (nullable). */
void prof_history_write(ProfHistoryWriter *writer, FILE *file, const ProfHistorySlice *slice,
                        ProfJob *job);

/* Adds the events in the chunks of a .prof file or a stream to a history. The input is
 * untrusted. */
#pragma once

#include "core/formats/prof/origins.h"
#include "core/history/history.h"

typedef struct ProfHistoryReader ProfHistoryReader;

/* `history` and `origins` (transfer none) must outlive the reader. `shift` is added to each
 * timestamp. */
ProfHistoryReader *prof_history_reader_new(ProfHistory *history, ProfOriginMap *origins,
                                           ProfTimestamp shift);
void prof_history_reader_free(ProfHistoryReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfHistoryReader, prof_history_reader_free)

/* Maps the input's next run to the history's run `number`. If `run` (nullable) is NULL, that run's
 * events are skipped. */
void prof_history_reader_add_run(ProfHistoryReader *reader, const ProfRun *run, guint number);

/* Call this for a new connection, since the sender then numbers its series afresh. */
void prof_history_reader_resume(ProfHistoryReader *reader);

/* Ignores a chunk that is not about the history. A damaged one gets `body.is_broken` set. */
void prof_history_read(ProfHistoryReader *reader, ProfWireChunk *chunk);

/* Adds the chunks of a file or a stream to a history. They are untrusted. */
#pragma once

#include "core/formats/prof/origins.h"
#include "core/history/history.h"

typedef struct ProfHistoryReader ProfHistoryReader;

/* It borrows both. `shift` is added to each moment. */
ProfHistoryReader *prof_history_reader_new(ProfHistory *history, ProfOriginMap *origins,
                                           ProfTimestamp shift);
void prof_history_reader_free(ProfHistoryReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfHistoryReader, prof_history_reader_free)

/* Says which of the history's runs the input's next one is. With NULL, it is left out. */
void prof_history_reader_add_run(ProfHistoryReader *reader, const ProfRun *run, guint number);

/* For a new connection, which numbers the series afresh. */
void prof_history_reader_resume(ProfHistoryReader *reader);

/* A chunk of another type is ignored. A damaged one is left broken. */
void prof_history_read(ProfHistoryReader *reader, ProfWireChunk *chunk);

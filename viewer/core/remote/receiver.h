/* Turns what the far end sends of one run into takes and history. It is untrusted. */
#pragma once

#include "core/codec/packing.h"
#include "core/history/history.h"
#include "core/range/timed-snapshot.h"

typedef struct ProfReceiver ProfReceiver;

/* It borrows the take, which is NULL if the far end no longer has the run. */
typedef void (*ProfSnapshotFunc)(ProfTimedSnapshot *timed, gpointer user_data);

ProfReceiver *prof_receiver_new(const ProfRun *run, ProfHistory *history,
                                ProfSnapshotFunc on_snapshot, gpointer user_data);
void prof_receiver_free(ProfReceiver *receiver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfReceiver, prof_receiver_free)

/* Adds the request for its run, once for each connection, unless the run is over. */
void prof_receiver_ask(ProfReceiver *receiver, GString *requests, guint channel);

/* A chunk that is damaged, or past a limit, is left broken. */
void prof_receiver_read(ProfReceiver *receiver, ProfWireChunk *chunk);

/* ProfProgram, from the far end's list. The `path` of each is its run's id. */
GPtrArray *prof_unpack_programs(ProfUnpacker *in);

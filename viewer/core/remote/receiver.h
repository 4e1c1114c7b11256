/* Turns what `prof-cli stream` sends about one run into timed snapshots and a history. The input is
 * untrusted. */
#pragma once

#include "core/codec/packing.h"
#include "core/history/history.h"
#include "core/range/timed-snapshot.h"

typedef struct ProfReceiver ProfReceiver;

/* `timed` (transfer none) (nullable) is NULL if the server no longer has the run. */
typedef void (*ProfSnapshotFunc)(ProfTimedSnapshot *timed, gpointer user_data);

/* `history` (transfer none) must outlive the receiver. */
ProfReceiver *prof_receiver_new(const ProfRun *run, ProfHistory *history,
                                ProfSnapshotFunc on_snapshot, gpointer user_data);
void prof_receiver_free(ProfReceiver *receiver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProfReceiver, prof_receiver_free)

/* Appends the request for the run to `requests`, unless the run is over. Call it once for each
 * connection. */
void prof_receiver_pack_request(ProfReceiver *receiver, GString *requests, guint channel);

/* A chunk that is damaged, or past a limit, gets `body.is_broken` set. */
void prof_receiver_read(ProfReceiver *receiver, ProfWireChunk *chunk);

/* Returns (transfer full) (element-type ProfProgram) the programs in the server's LIST chunk. The
 * `path` of each is its run's id. */
GPtrArray *prof_unpack_programs(ProfUnpacker *in);

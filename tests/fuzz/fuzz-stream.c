/* What a far end sends, in pieces, with a new connection at each request for one. */
#include "core/discovery/source-lookup.h"
#include "core/remote/inbox.h"
#include "core/remote/receiver.h"
#include "fuzz/fuzz.h"
#include "fuzz/uses.h"

#define PIECE 700

static void keep_snapshot(ProfTimedSnapshot *timed, gpointer last)
{
    if (timed) {
        g_clear_pointer((ProfTimedSnapshot **)last, prof_timed_snapshot_unref);
        *(ProfTimedSnapshot **)last = prof_timed_snapshot_ref(timed);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(ProfHistory) history = prof_history_new();
    prof_history_set_limit(history, size % 3 ? PROF_DEFAULT_HISTORY_BYTES : 2000);
    g_autoptr(ProfTimedSnapshot) timed = NULL;
    g_autoptr(ProfReceiver) receiver =
        prof_receiver_new(&(ProfRun){.id = "x"}, history, keep_snapshot, &timed);
    g_autoptr(GString) requests = g_string_new(NULL);
    g_auto(ProfInbox) inbox = {0};
    g_autoptr(GError) error = NULL;
    for (size_t done = 0; done < size && !error; done += PIECE) {
        prof_inbox_add(&inbox, data + done, MIN(size - done, PIECE));
        for (ProfWireChunk chunk;
             prof_inbox_pop_chunk(&inbox, PROF_MAX_CHUNK_BYTES, &chunk, &error);) {
            if (chunk.type == PROF_WIRE_PROGRAMS)
                g_ptr_array_unref(prof_unpack_programs(&chunk.body));
            prof_receiver_read(receiver, &chunk);
            if (chunk.body.is_broken || chunk.type == PROF_WIRE_ATTACH)
                prof_receiver_pack_request(receiver, requests, 0);
        }
    }
    if (timed)
        use_everywhere(timed, history, size);
    return 0;
}

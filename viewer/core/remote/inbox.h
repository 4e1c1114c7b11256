/* Buffers the bytes of a stream between a viewer and `prof-cli stream`, and splits them into
 * chunks. */
#pragma once

#include "core/codec/packing.h"

/* The limit on a PLCS chunk, which says how far each ring has been sent. The viewer repeats it in a
 * request, and requests are written without blocking, so they have to fit in a pipe. */
#define PROF_MAX_PLACES_BYTES 16384

/* Zero it before first use. */
typedef struct {
    GByteArray *bytes;
    size_t used;
    size_t skipped; /* bytes before the magic number, where a login may print anything */
    gboolean has_started;
} ProfInbox;

void prof_inbox_clear(ProfInbox *inbox);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProfInbox, prof_inbox_clear)

void prof_inbox_add(ProfInbox *inbox, const void *bytes, size_t length);

/* Removes the next chunk, which is valid until more bytes are added. Returns FALSE with no error if
 * no chunk is complete yet. */
gboolean prof_inbox_pop_chunk(ProfInbox *inbox, uint32_t max_length, ProfWireChunk *chunk,
                              GError **error);

/* Packs the heartbeat that ends a batch of chunks. It ends in a line break, since srun and the like
 * hold output back until they see one. */
void prof_pack_beat(GString *out);

/* Collects the bytes of a stream, as they come, into chunks. */
#pragma once

#include "core/codec/packing.h"

/* Requests are never waited for, so they have to fit in a pipe. */
#define PROF_LONGEST_PLACES 16384

/* Starts as zeroes. */
typedef struct {
    GByteArray *bytes;
    size_t used;
    size_t skipped; /* before the magic number, where a login may print anything */
    gboolean has_started;
} ProfInbox;

void prof_inbox_clear(ProfInbox *inbox);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProfInbox, prof_inbox_clear)

void prof_inbox_add(ProfInbox *inbox, const void *bytes, size_t length);

/* False if none is whole yet, or with an error. The chunk lasts until more is added. */
gboolean prof_inbox_take(ProfInbox *inbox, uint32_t largest, ProfWireChunk *chunk, GError **error);

/* Ends a batch of chunks. It ends in a line break, for which srun and the like hold output back. */
void prof_pack_beat(GString *out);

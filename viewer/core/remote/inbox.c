#include "core/remote/inbox.h"

#include "core/base/input-errors.h"

#include <glib/gi18n.h>

#define MAX_SKIPPED 65536

void prof_inbox_clear(ProfInbox *inbox)
{
    g_clear_pointer(&inbox->bytes, g_byte_array_unref);
    *inbox = (ProfInbox){0};
}

void prof_inbox_add(ProfInbox *inbox, const void *bytes, size_t length)
{
    if (!inbox->bytes)
        inbox->bytes = g_byte_array_new();
    if (inbox->used > 0)
        g_byte_array_remove_range(inbox->bytes, 0, (guint)inbox->used);
    inbox->used = 0;
    g_byte_array_append(inbox->bytes, bytes, (guint)length);
}

static gboolean find_start(ProfInbox *inbox, GError **error)
{
    for (; inbox->bytes->len - inbox->used >= PROF_WIRE_START_SIZE; inbox->used++) {
        const char *start = (const char *)inbox->bytes->data + inbox->used;
        if (memcmp(start, PROF_WIRE_MAGIC, PROF_WIRE_MAGIC_SIZE) == 0) {
            inbox->used += PROF_WIRE_START_SIZE;
            return inbox->has_started = prof_unpack_check_version(start, error);
        }
        if (inbox->skipped++ == MAX_SKIPPED)
            return prof_set_invalid_data(error, _("what it sends is not from libprof"));
    }
    return FALSE;
}

gboolean prof_inbox_pop_chunk(ProfInbox *inbox, uint32_t max_length, ProfWireChunk *chunk,
                              GError **error)
{
    const GByteArray *bytes = inbox->bytes;
    if (!bytes || (!inbox->has_started && !find_start(inbox, error)) ||
        bytes->len - inbox->used < PROF_CHUNK_HEADER_SIZE)
        return FALSE;
    ProfUnpacker in = {bytes->data + inbox->used, bytes->data + bytes->len, FALSE};
    if (prof_unpack_chunk_length(in.at) > max_length)
        return prof_set_invalid_data(error, _("what it sends is damaged"));
    gboolean is_whole = prof_unpack_chunk(&in, chunk);
    inbox->used = (size_t)(in.at - bytes->data);
    return is_whole;
}

void prof_pack_beat(GString *out)
{
    size_t chunk = prof_pack_begin_chunk(out, PROF_WIRE_BEAT);
    prof_pack_end_chunk(g_string_append_c(out, '\n'), chunk);
}

#include "core/history/row.h"

#include <math.h>

#define FIRST_ROOM 8

ProfChunk *prof_chunk_new(ProfRow *row, guint room)
{
    ProfChunk *chunk = g_atomic_rc_box_new(ProfChunk);
    *chunk = (ProfChunk){.row = row,
                         .earliest = G_MAXINT64,
                         .least = INFINITY,
                         .most = -INFINITY,
                         .room = room,
                         .events = g_new(ProfRowEvent, room)};
    return chunk;
}

ProfChunk *prof_chunk_share(ProfChunk *chunk)
{
    if (chunk->count == PROF_CHUNK_EVENTS)
        return g_atomic_rc_box_acquire(chunk);
    ProfChunk *copy = g_atomic_rc_box_dup(sizeof *chunk, chunk);
    copy->events = g_memdup2(chunk->events, chunk->count * sizeof *chunk->events);
    if (chunk->extras)
        copy->extras =
            g_byte_array_append(g_byte_array_new(), chunk->extras->data, chunk->extras->len);
    return copy;
}

static void chunk_clear(gpointer data)
{
    ProfChunk *chunk = data;
    g_clear_pointer(&chunk->extras, g_byte_array_unref);
    g_free(chunk->events);
}

void prof_chunk_unref(gpointer chunk)
{
    g_atomic_rc_box_release_full(chunk, chunk_clear);
}

ProfRow *prof_row_new(ProfRowKind kind, ProfLane *lane, guint group, guint level)
{
    ProfRow *row = g_new(ProfRow, 1);
    *row = (ProfRow){.kind = kind,
                     .lane = lane,
                     .group = group,
                     .level = level,
                     .chunks = g_ptr_array_new_with_free_func(prof_chunk_unref),
                     .last_end = -PROF_LAST_MOMENT};
    return row;
}

void prof_row_free(ProfRow *row)
{
    g_ptr_array_unref(row->chunks);
    g_free(row);
}

ProfChunk *prof_row_grow(ProfRow *row)
{
    ProfChunk *chunk = row->chunks->len > 0 ? row->chunks->pdata[row->chunks->len - 1] : NULL;
    if (!chunk || chunk->count == PROF_CHUNK_EVENTS) {
        /* A row that has filled one chunk is likely to fill the next. */
        chunk = prof_chunk_new(row, chunk ? PROF_CHUNK_EVENTS : FIRST_ROOM);
        g_ptr_array_add(row->chunks, chunk);
    } else if (chunk->count == chunk->room) {
        chunk->events = g_renew(ProfRowEvent, chunk->events, chunk->room *= 2);
    }
    return row->open_chunk = chunk;
}

void prof_row_remove(ProfRow *row, ProfChunk *chunk)
{
    if (row->open_chunk == chunk)
        row->open_chunk = NULL;
    g_ptr_array_remove(row->chunks, chunk);
}

uint32_t prof_chunk_add_extra(ProfChunk *chunk, const void *bytes, size_t size)
{
    if (!chunk->extras)
        chunk->extras = g_byte_array_new();
    uint32_t extra = chunk->extras->len + 1;
    g_byte_array_append(chunk->extras, bytes, (guint)size);
    return extra;
}

size_t prof_chunk_measure(const ProfChunk *chunk)
{
    /* GLib's arrays grow in powers of two. */
    size_t extras = chunk->extras ? (size_t)1 << g_bit_storage(chunk->extras->len - 1) : 0;
    return sizeof *chunk + chunk->room * sizeof(ProfRowEvent) + extras;
}

void prof_cursor_skip_to(ProfCursor *cursor, ProfMoment moment)
{
    const ProfChunk *chunk = prof_cursor_chunk(cursor);
    if (chunk && chunk->last_end <= moment) {
        ProfChunk **chunks = (ProfChunk **)cursor->row->chunks->pdata;
        for (guint end = cursor->row->chunks->len; cursor->chunk < end;) {
            guint middle = (cursor->chunk + end) / 2;
            if (chunks[middle]->last_end <= moment)
                cursor->chunk = middle + 1;
            else
                end = middle;
        }
        cursor->index = 0;
        chunk = prof_cursor_chunk(cursor);
    }
    for (guint end = chunk ? chunk->count : 0; cursor->index < end;) {
        guint middle = (cursor->index + end) / 2;
        if (chunk->events[middle].end <= moment)
            cursor->index = middle + 1;
        else
            end = middle;
    }
}

ProfCursor prof_row_seek(const ProfRow *row, ProfMoment moment)
{
    ProfCursor cursor = {.row = row};
    prof_cursor_skip_to(&cursor, moment);
    return cursor;
}

gboolean prof_cursor_back(ProfCursor *cursor)
{
    if (cursor->index == 0 && cursor->chunk == 0)
        return FALSE;
    if (cursor->index == 0)
        cursor->index = ((ProfChunk *)cursor->row->chunks->pdata[--cursor->chunk])->count;
    cursor->index--;
    return TRUE;
}

const char *prof_chunk_note(const ProfChunk *chunk, const ProfRowEvent *event)
{
    gboolean has_note = event->extra && chunk->row->kind != PROF_ROW_COMMANDS;
    return has_note ? (const char *)chunk->extras->data + event->extra - 1 : NULL;
}

ProfCommandExtra prof_chunk_command(const ProfChunk *chunk, const ProfRowEvent *event)
{
    ProfCommandExtra command = {0};
    if (event->extra && chunk->row->kind == PROF_ROW_COMMANDS)
        memcpy(&command, chunk->extras->data + event->extra - 1, sizeof command);
    return command;
}

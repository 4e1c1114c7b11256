#include "core/history/row.h"

#include <math.h>

#define FIRST_ROOM 8

static void chunk_free(gpointer data)
{
    ProfChunk *chunk = data;
    g_clear_pointer(&chunk->extras, g_byte_array_unref);
    g_free(chunk->events);
    g_free(chunk);
}

ProfRow *prof_row_new(ProfRowKind kind, ProfLane *lane, guint group, guint level)
{
    ProfRow *row = g_new(ProfRow, 1);
    *row = (ProfRow){.kind = kind,
                     .lane = lane,
                     .group = group,
                     .level = level,
                     .chunks = g_ptr_array_new_with_free_func(chunk_free),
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
        guint room = chunk ? PROF_CHUNK_EVENTS : FIRST_ROOM;
        chunk = g_new(ProfChunk, 1);
        *chunk = (ProfChunk){
            .row = row, .earliest = G_MAXINT64, .least = INFINITY, .most = -INFINITY, .room = room};
        g_ptr_array_add(row->chunks, chunk);
    } else if (chunk->count == chunk->room) {
        chunk->room *= 2;
    }
    chunk->events = g_renew(ProfRowEvent, chunk->events, chunk->room);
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

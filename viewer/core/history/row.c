#include "core/history/row.h"

#include <math.h>

#define FIRST_ROOM 8

ProfEventBlock *prof_block_new(ProfRow *row, guint room)
{
    ProfEventBlock *block = g_atomic_rc_box_new(ProfEventBlock);
    *block = (ProfEventBlock){.row = row,
                              .earliest = G_MAXINT64,
                              .least = INFINITY,
                              .most = -INFINITY,
                              .room = room,
                              .events = g_new(ProfRowEvent, room)};
    return block;
}

ProfEventBlock *prof_block_ref_or_copy(ProfEventBlock *block)
{
    if (block->count == PROF_BLOCK_EVENTS)
        return g_atomic_rc_box_acquire(block);
    ProfEventBlock *copy = g_atomic_rc_box_dup(sizeof *block, block);
    copy->events = g_memdup2(block->events, block->count * sizeof *block->events);
    if (block->extras)
        copy->extras =
            g_byte_array_append(g_byte_array_new(), block->extras->data, block->extras->len);
    return copy;
}

static void block_clear(gpointer data)
{
    ProfEventBlock *block = data;
    g_clear_pointer(&block->extras, g_byte_array_unref);
    g_free(block->events);
}

void prof_block_unref(gpointer block)
{
    g_atomic_rc_box_release_full(block, block_clear);
}

ProfRow *prof_row_new(ProfRowKind kind, ProfLane *lane, guint group, guint level)
{
    ProfRow *row = g_new(ProfRow, 1);
    *row = (ProfRow){.kind = kind,
                     .lane = lane,
                     .group = group,
                     .level = level,
                     .blocks = g_ptr_array_new_with_free_func(prof_block_unref),
                     .last_end = -PROF_MAX_TIMESTAMP};
    return row;
}

void prof_row_free(ProfRow *row)
{
    g_ptr_array_unref(row->blocks);
    g_free(row);
}

ProfEventBlock *prof_row_grow(ProfRow *row)
{
    ProfEventBlock *block = row->blocks->len > 0 ? row->blocks->pdata[row->blocks->len - 1] : NULL;
    if (!block || block->count == PROF_BLOCK_EVENTS) {
        /* A row that has filled one block is likely to fill the next. */
        block = prof_block_new(row, block ? PROF_BLOCK_EVENTS : FIRST_ROOM);
        g_ptr_array_add(row->blocks, block);
    } else if (block->count == block->room) {
        block->events = g_renew(ProfRowEvent, block->events, block->room *= 2);
    }
    return row->open_block = block;
}

void prof_row_remove(ProfRow *row, ProfEventBlock *block)
{
    if (row->open_block == block)
        row->open_block = NULL;
    g_ptr_array_remove(row->blocks, block);
}

uint32_t prof_block_add_extra(ProfEventBlock *block, const void *bytes, size_t size)
{
    if (!block->extras)
        block->extras = g_byte_array_new();
    uint32_t extra = block->extras->len + 1;
    g_byte_array_append(block->extras, bytes, (guint)size);
    return extra;
}

size_t prof_block_measure(const ProfEventBlock *block)
{
    /* GLib's arrays grow in powers of two. */
    size_t extras = block->extras ? (size_t)1 << g_bit_storage(block->extras->len - 1) : 0;
    return sizeof *block + block->room * sizeof(ProfRowEvent) + extras;
}

void prof_cursor_skip_to(ProfCursor *cursor, ProfTimestamp timestamp)
{
    const ProfEventBlock *block = prof_cursor_block(cursor);
    if (block && block->last_end <= timestamp) {
        ProfEventBlock **blocks = (ProfEventBlock **)cursor->row->blocks->pdata;
        for (guint end = cursor->row->blocks->len; cursor->block < end;) {
            guint middle = (cursor->block + end) / 2;
            if (blocks[middle]->last_end <= timestamp)
                cursor->block = middle + 1;
            else
                end = middle;
        }
        cursor->index = 0;
        block = prof_cursor_block(cursor);
    }
    for (guint end = block ? block->count : 0; cursor->index < end;) {
        guint middle = (cursor->index + end) / 2;
        if (block->events[middle].end <= timestamp)
            cursor->index = middle + 1;
        else
            end = middle;
    }
}

ProfCursor prof_row_seek(const ProfRow *row, ProfTimestamp timestamp)
{
    ProfCursor cursor = {.row = row};
    prof_cursor_skip_to(&cursor, timestamp);
    return cursor;
}

gboolean prof_cursor_back(ProfCursor *cursor)
{
    if (cursor->index == 0 && cursor->block == 0)
        return FALSE;
    if (cursor->index == 0)
        cursor->index = ((ProfEventBlock *)cursor->row->blocks->pdata[--cursor->block])->count;
    cursor->index--;
    return TRUE;
}

const char *prof_block_note(const ProfEventBlock *block, const ProfRowEvent *event)
{
    gboolean has_note = event->extra && block->row->kind != PROF_ROW_COMMANDS;
    return has_note ? (const char *)block->extras->data + event->extra - 1 : NULL;
}

ProfCommandExtra prof_block_command(const ProfEventBlock *block, const ProfRowEvent *event)
{
    ProfCommandExtra command = {0};
    if (event->extra && block->row->kind == PROF_ROW_COMMANDS)
        memcpy(&command, block->extras->data + event->extra - 1, sizeof command);
    return command;
}

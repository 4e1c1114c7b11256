#include "core/history/lane.h"

#define MOST_GAPS 4096

ProfLane *prof_lane_new(ProfKind kind, guint run, guint root)
{
    ProfLane *lane = g_new(ProfLane, 1);
    *lane = (ProfLane){.kind = kind,
                       .run = run,
                       .root = root,
                       .last_zone_end = -PROF_LAST_MOMENT,
                       .label = "",
                       .rows = g_ptr_array_new_with_free_func((GDestroyNotify)prof_row_free),
                       .queue_tags = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                       .counters = g_hash_table_new(g_str_hash, g_str_equal),
                       .gaps = g_array_new(FALSE, FALSE, sizeof(ProfGap)),
                       .discarded = g_array_new(FALSE, FALSE, sizeof(ProfGap)),
                       .open_zones = g_array_new(FALSE, FALSE, sizeof(ProfOpenZone)),
                       .recently_busy = g_array_new(FALSE, FALSE, sizeof(ProfStretch))};
    return lane;
}

void prof_lane_free(ProfLane *lane)
{
    g_ptr_array_unref(lane->rows);
    g_array_unref(lane->queue_tags);
    g_hash_table_unref(lane->counters);
    g_array_unref(lane->gaps);
    g_array_unref(lane->discarded);
    g_array_unref(lane->open_zones);
    g_array_unref(lane->recently_busy);
    g_free(lane);
}

static uint64_t order_of(ProfRowKind kind, guint group, guint level)
{
    return (uint64_t)kind << 56 | (uint64_t)group << 16 | level;
}

ProfRow *prof_lane_obtain_row(ProfLane *lane, ProfRowKind kind, guint group, guint level)
{
    uint64_t wanted = order_of(kind, group, level);
    guint place = 0;
    for (guint end = lane->rows->len; place < end;) {
        guint middle = (place + end) / 2;
        ProfRow *row = lane->rows->pdata[middle];
        uint64_t order = order_of(row->kind, row->group, row->level);
        if (order == wanted)
            return row;
        if (order < wanted)
            place = middle + 1;
        else
            end = middle;
    }
    ProfRow *row = prof_row_new(kind, lane, group, level);
    g_ptr_array_insert(lane->rows, (int)place, row);
    return row;
}

ProfRow *prof_lane_free_row(ProfLane *lane, ProfRowKind kind, guint group, ProfStretch call)
{
    int64_t slack =
        kind == PROF_ROW_COMMANDS ? MIN((call.to - call.from) / 2, PROF_CLOCK_SLACK_NS) : 0;
    for (guint level = 0;; level++) {
        ProfRow *row = prof_lane_obtain_row(lane, kind, group, level);
        if (row->last_end <= call.from + slack || level == PROF_MOST_LEVELS - 1)
            return row;
    }
}

guint prof_lane_queue_number(ProfLane *lane, uint32_t tag)
{
    guint number = 0;
    while (number < lane->queue_tags->len &&
           g_array_index(lane->queue_tags, uint32_t, number) != tag)
        number++;
    if (number == lane->queue_tags->len && number < PROF_MOST_QUEUES)
        g_array_append_val(lane->queue_tags, tag);
    return MIN(number, PROF_MOST_QUEUES - 1);
}

ProfRow *prof_lane_counter_row(ProfLane *lane, const char *name)
{
    ProfRow *row = g_hash_table_lookup(lane->counters, name);
    if (!row) {
        guint group = MIN(g_hash_table_size(lane->counters), PROF_MOST_PLOTS);
        row = prof_lane_obtain_row(lane, PROF_ROW_COUNTER, group, 0);
        row->name = name;
        g_hash_table_insert(lane->counters, (gpointer)name, row);
    }
    return row;
}

static void join(ProfGap *gap, const ProfGap *other)
{
    gap->from = MIN(gap->from, other->from);
    gap->to = MAX(gap->to, other->to);
    gap->count += other->count;
    gap->is_estimate |= other->is_estimate;
}

void prof_lane_add_gap(ProfLane *lane, ProfGap gap)
{
    if (lane->gaps->len == MOST_GAPS) {
        ProfGap *oldest = &g_array_index(lane->gaps, ProfGap, 1);
        join(oldest, oldest + 1);
        g_array_remove_index(lane->gaps, 2);
    }
    g_array_append_val(lane->gaps, gap);
}

void prof_lane_note_discarded(ProfLane *lane, ProfGap gap, ProfStretch kept)
{
    for (guint i = lane->discarded->len; i-- > 0;) {
        const ProfGap *other = &g_array_index(lane->discarded, ProfGap, i);
        ProfStretch between = {MIN(gap.to, other->to), MAX(gap.from, other->from)};
        if (between.from >= between.to || !prof_stretch_touches(kept, between.from, between.to)) {
            join(&gap, other);
            g_array_remove_index(lane->discarded, i);
        }
    }
    g_array_append_val(lane->discarded, gap);
}

static uint64_t count_in(const GArray *gaps, ProfStretch stretch)
{
    uint64_t count = 0;
    for (guint i = 0; i < gaps->len; i++) {
        const ProfGap *gap = &g_array_index(gaps, ProfGap, i);
        count += prof_stretch_touches(stretch, gap->from, gap->to) ? gap->count : 0;
    }
    return count;
}

uint64_t prof_lane_count_missing(const ProfLane *lane, ProfStretch stretch)
{
    return count_in(lane->gaps, stretch) + count_in(lane->discarded, stretch);
}

void prof_lane_add_busy(ProfLane *lane, ProfStretch command)
{
    GArray *busy = lane->recently_busy;
    guint end = busy->len;
    while (end > 0 && g_array_index(busy, ProfStretch, end - 1).from > command.to)
        end--;
    guint first = end;
    for (; first > 0 && g_array_index(busy, ProfStretch, first - 1).to >= command.from; first--) {
        ProfStretch other = g_array_index(busy, ProfStretch, first - 1);
        command = (ProfStretch){MIN(command.from, other.from), MAX(command.to, other.to)};
    }
    if (first < end)
        g_array_remove_range(busy, first, end - first);
    g_array_insert_val(busy, first, command);
}

static int64_t overlap(ProfStretch stretch, ProfMoment from, ProfMoment to)
{
    return MAX(MIN(to, stretch.to) - MAX(from, stretch.from), 0);
}

static int64_t measure_row(const ProfRow *row, ProfStretch stretch)
{
    int64_t sum = 0;
    const ProfChunk *chunk;
    for (ProfCursor at = prof_row_seek(row, stretch.from);
         (chunk = prof_cursor_chunk(&at)) && chunk->earliest < stretch.to;
         prof_cursor_next_chunk(&at)) {
        gboolean is_inside = chunk->earliest >= stretch.from && chunk->last_end <= stretch.to;
        sum += is_inside ? chunk->sum : 0;
        for (guint i = 0; !is_inside && i < chunk->count; i++)
            sum += overlap(stretch, prof_event_begin(row, &chunk->events[i]), chunk->events[i].end);
    }
    return sum;
}

int64_t prof_lane_measure_busy(const ProfLane *lane, ProfStretch stretch)
{
    int64_t sum = 0;
    ProfMoment settled = stretch.from;
    for (guint i = 0; i < lane->rows->len; i++) {
        const ProfRow *row = lane->rows->pdata[i];
        if (row->kind == PROF_ROW_BUSY) {
            sum += measure_row(row, stretch);
            settled = row->last_end;
        }
    }
    for (guint i = 0; i < lane->recently_busy->len; i++) {
        ProfStretch busy = g_array_index(lane->recently_busy, ProfStretch, i);
        sum += overlap(stretch, MAX(busy.from, settled), busy.to);
    }
    return sum;
}

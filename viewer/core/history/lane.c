#include "core/history/lane.h"

#define MAX_GAPS 4096

/* A change of memory is recorded at once. A command waits to be collected, and perhaps named. */
#define COMMAND_DELAY_NS 300000000

ProfLane *prof_lane_new(ProfKind kind, guint run, guint root)
{
    ProfLane *lane = g_new(ProfLane, 1);
    *lane = (ProfLane){.kind = kind,
                       .run = run,
                       .root = root,
                       .last_zone_end = -PROF_MAX_TIMESTAMP,
                       .last_blocked_end = -PROF_MAX_TIMESTAMP,
                       .label = "",
                       .rows = g_ptr_array_new_with_free_func((GDestroyNotify)prof_row_free),
                       .queue_tags = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                       .counters = g_hash_table_new(g_str_hash, g_str_equal),
                       .gaps = g_array_new(FALSE, FALSE, sizeof(ProfGap)),
                       .discarded = g_array_new(FALSE, FALSE, sizeof(ProfGap)),
                       .discarded_waits = g_array_new(FALSE, FALSE, sizeof(ProfGap)),
                       .open_zones = g_array_new(FALSE, FALSE, sizeof(ProfOpenZone)),
                       .recently_busy = g_array_new(FALSE, FALSE, sizeof(ProfInterval))};
    return lane;
}

void prof_lane_free(ProfLane *lane)
{
    g_ptr_array_unref(lane->rows);
    g_array_unref(lane->queue_tags);
    g_hash_table_unref(lane->counters);
    g_array_unref(lane->gaps);
    g_array_unref(lane->discarded);
    g_array_unref(lane->discarded_waits);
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

ProfRow *prof_lane_obtain_vacant_row(ProfLane *lane, ProfRowKind kind, guint group,
                                     ProfInterval call)
{
    int64_t slack = kind == PROF_ROW_COMMANDS ? CLAMP((call.to - call.from) / 2,
                                                      PROF_CLOCK_ROUNDING_NS, PROF_CLOCK_SLACK_NS)
                                              : 0;
    for (guint level = 0;; level++) {
        ProfRow *row = prof_lane_obtain_row(lane, kind, group, level);
        if (row->last_end <= call.from + slack || level == PROF_MAX_LEVELS - 1)
            return row;
    }
}

guint prof_lane_queue_number(ProfLane *lane, uint32_t tag)
{
    guint number = 0;
    while (number < lane->queue_tags->len &&
           g_array_index(lane->queue_tags, uint32_t, number) != tag)
        number++;
    if (number == lane->queue_tags->len && number < PROF_MAX_QUEUES)
        g_array_append_val(lane->queue_tags, tag);
    return MIN(number, PROF_MAX_QUEUES - 1);
}

ProfRow *prof_lane_counter_row(ProfLane *lane, const char *name)
{
    ProfRow *row = g_hash_table_lookup(lane->counters, name);
    if (!row) {
        guint group = MIN(g_hash_table_size(lane->counters), PROF_MAX_PLOTS);
        row = prof_lane_obtain_row(lane, PROF_ROW_COUNTER, group, 0);
        row->name = name;
        g_hash_table_insert(lane->counters, (gpointer)name, row);
    }
    return row;
}

const ProfRow *prof_lane_find_memory(const ProfLane *lane)
{
    for (guint i = 0; i < lane->rows->len; i++)
        if (prof_row_is_memory(lane->rows->pdata[i]))
            return lane->rows->pdata[i];
    return NULL;
}

void prof_lane_note_end(ProfLane *lane, const ProfRow *row, ProfTimestamp end)
{
    gboolean is_memory = row && prof_row_is_memory(row);
    lane->last_end = MAX(lane->last_end, end - (is_memory ? COMMAND_DELAY_NS : 0));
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
    if (lane->gaps->len == MAX_GAPS) {
        ProfGap *oldest = &g_array_index(lane->gaps, ProfGap, 1);
        join(oldest, oldest + 1);
        g_array_remove_index(lane->gaps, 2);
    }
    g_array_append_val(lane->gaps, gap);
}

static void add_discarded(GArray *gaps, ProfGap gap, ProfInterval kept)
{
    for (guint i = gaps->len; i-- > 0;) {
        const ProfGap *other = &g_array_index(gaps, ProfGap, i);
        ProfInterval between = {MIN(gap.to, other->to), MAX(gap.from, other->from)};
        if (between.from >= between.to || !prof_interval_touches(kept, between.from, between.to)) {
            join(&gap, other);
            g_array_remove_index(gaps, i);
        }
    }
    g_array_append_val(gaps, gap);
}

void prof_lane_note_discarded(ProfLane *lane, ProfGap gap, ProfInterval kept)
{
    add_discarded(lane->discarded, gap, kept);
}

void prof_lane_note_discarded_waits(ProfLane *lane, ProfInterval waits, ProfInterval kept)
{
    add_discarded(lane->discarded_waits,
                  (ProfGap){PROF_GAP_DISCARDED, waits.from, waits.to, 0, FALSE}, kept);
}

static uint64_t count_in(const GArray *gaps, ProfInterval interval)
{
    uint64_t count = 0;
    for (guint i = 0; i < gaps->len; i++) {
        const ProfGap *gap = &g_array_index(gaps, ProfGap, i);
        count += prof_interval_touches(interval, gap->from, gap->to) ? gap->count : 0;
    }
    return count;
}

uint64_t prof_lane_count_missing(const ProfLane *lane, ProfInterval interval)
{
    return count_in(lane->gaps, interval) + count_in(lane->discarded, interval);
}

static gboolean has_gap_in(const GArray *gaps, ProfInterval interval)
{
    for (guint i = 0; i < gaps->len; i++)
        if (prof_interval_touches(interval, g_array_index(gaps, ProfGap, i).from,
                                  g_array_index(gaps, ProfGap, i).to))
            return TRUE;
    return FALSE;
}

gboolean prof_lane_has_gap(const ProfLane *lane, ProfInterval interval)
{
    return has_gap_in(lane->gaps, interval) || has_gap_in(lane->discarded, interval);
}

gboolean prof_lane_lacks_waits(const ProfLane *lane, ProfInterval interval)
{
    return has_gap_in(lane->discarded_waits, interval);
}

void prof_lane_add_busy(ProfLane *lane, ProfInterval command)
{
    GArray *busy = lane->recently_busy;
    guint end = busy->len;
    while (end > 0 && g_array_index(busy, ProfInterval, end - 1).from > command.to)
        end--;
    guint first = end;
    for (; first > 0 && g_array_index(busy, ProfInterval, first - 1).to >= command.from; first--) {
        ProfInterval other = g_array_index(busy, ProfInterval, first - 1);
        command = (ProfInterval){MIN(command.from, other.from), MAX(command.to, other.to)};
    }
    if (first < end)
        g_array_remove_range(busy, first, end - first);
    g_array_insert_val(busy, first, command);
}

static int64_t overlap(ProfInterval interval, ProfTimestamp from, ProfTimestamp to)
{
    return MAX(MIN(to, interval.to) - MAX(from, interval.from), 0);
}

static int64_t measure_row(const ProfRow *row, ProfInterval interval)
{
    int64_t sum = 0;
    const ProfEventBlock *block;
    for (ProfCursor at = prof_row_seek(row, interval.from);
         (block = prof_cursor_block(&at)) && block->earliest < interval.to;
         prof_cursor_next_block(&at)) {
        gboolean is_inside = block->earliest >= interval.from && block->last_end <= interval.to;
        sum += is_inside ? block->sum : 0;
        for (guint i = 0; !is_inside && i < block->count; i++)
            sum +=
                overlap(interval, prof_event_begin(row, &block->events[i]), block->events[i].end);
    }
    return sum;
}

int64_t prof_lane_measure_busy(const ProfLane *lane, ProfInterval interval)
{
    int64_t sum = 0;
    ProfTimestamp settled = interval.from;
    for (guint i = 0; i < lane->rows->len; i++) {
        const ProfRow *row = lane->rows->pdata[i];
        if (row->kind == PROF_ROW_BUSY) {
            sum += measure_row(row, interval);
            settled = row->last_end;
        }
    }
    for (guint i = 0; i < lane->recently_busy->len; i++) {
        ProfInterval busy = g_array_index(lane->recently_busy, ProfInterval, i);
        sum += overlap(interval, MAX(busy.from, settled), busy.to);
    }
    return sum;
}

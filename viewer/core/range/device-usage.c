#include "core/range/device-usage.h"

#include "snapshot/model/tally.h"

enum {
    RUNS_KERNEL = 1,
    RUNS_TRANSFER = 2,
    RUNS_OTHER = 4,
};

typedef struct {
    ProfInterval interval; /* cut to the range */
    guint runs;
} Command;

typedef struct {
    GArray *commands; /* (element-type Command) */
    gboolean is_sorted;

    ProfSegUsage memory;
    ProfTimestamp peak_at;
    ProfTimestamp memory_since; /* when it got the value that it had at the range's start */
} Device;

struct ProfDeviceUsages {
    ProfHistory *history;
    ProfInterval interval;
    GHashTable *devices; /* Device, by its lane */
};

static void device_free(gpointer device)
{
    g_array_unref(((Device *)device)->commands);
    g_free(device);
}

ProfDeviceUsages *prof_device_usages_new(ProfHistory *history, ProfInterval interval)
{
    ProfDeviceUsages usages = {history, interval,
                               g_hash_table_new_full(NULL, NULL, NULL, device_free)};
    return g_memdup2(&usages, sizeof usages);
}

void prof_device_usages_free(ProfDeviceUsages *self)
{
    g_hash_table_unref(self->devices);
    g_free(self);
}

/* NULL if the row had none by then. */
static const ProfRowEvent *last_event_by(const ProfRow *row, ProfTimestamp timestamp)
{
    ProfCursor at = prof_row_seek(row, timestamp);
    return prof_cursor_back(&at) ? prof_cursor_event(&at) : NULL;
}

static Device *obtain_device(ProfDeviceUsages *self, const ProfLane *lane)
{
    Device *device = g_hash_table_lookup(self->devices, lane);
    if (device)
        return device;
    const ProfRow *memory = prof_lane_find_memory(lane);
    const ProfRowEvent *before = memory ? last_event_by(memory, self->interval.from) : NULL;
    uint64_t live = before ? prof_event_bytes(before) : 0;
    device = g_new(Device, 1);
    *device = (Device){.commands = g_array_new(FALSE, FALSE, sizeof(Command)),
                       .memory = {.live = live, .peak = live},
                       .peak_at = self->interval.from,
                       .memory_since = before ? before->end : PROF_ALL_TIME.from};
    g_hash_table_insert(self->devices, (gpointer)lane, device);
    return device;
}

/* Each change has an event of its own, so each rise is one allocation. */
static void add_memory(Device *device, const ProfRowEvent *event)
{
    ProfSegUsage *memory = &device->memory;
    uint64_t live = prof_event_bytes(event);
    if (live > memory->live) {
        memory->count++;
        memory->total += live - memory->live;
    }
    if (live > memory->peak) {
        memory->peak = live;
        device->peak_at = event->end;
    }
    memory->live = live;
}

void prof_device_usages_add(ProfDeviceUsages *self, const ProfRow *row, const ProfRowEvent *event)
{
    Device *device = obtain_device(self, row->lane);
    gboolean has_ended = event->end <= self->interval.to;
    if (prof_row_is_memory(row) && has_ended)
        add_memory(device, event);
    if (row->kind != PROF_ROW_COMMANDS ||
        (!has_ended && event->end - event->ns >= self->interval.to))
        return;
    ProfKind kind = ((const ProfSeries *)self->history->series->pdata[event->series])->kind;
    Command command = {
        {MAX(event->end - event->ns, self->interval.from), MIN(event->end, self->interval.to)},
        kind == PROF_KIND_KERNEL     ? RUNS_KERNEL
        : kind == PROF_KIND_TRANSFER ? RUNS_TRANSFER
                                     : RUNS_OTHER};
    g_array_append_val(device->commands, command);
}

static int compare_begins(gconstpointer a, gconstpointer b)
{
    ProfTimestamp first = ((const Command *)a)->interval.from,
                  second = ((const Command *)b)->interval.from;
    return (first > second) - (first < second);
}

/* How long at least one command of those sorts ran. */
static uint64_t measure_union(Device *device, guint runs)
{
    if (!device->is_sorted)
        g_array_sort(device->commands, compare_begins);
    device->is_sorted = TRUE;
    uint64_t sum = 0;
    ProfTimestamp until = PROF_ALL_TIME.from;
    for (guint i = 0; i < device->commands->len; i++) {
        const Command *command = &g_array_index(device->commands, Command, i);
        if (command->runs & runs && command->interval.to > until) {
            sum += (uint64_t)(command->interval.to - MAX(command->interval.from, until));
            until = command->interval.to;
        }
    }
    return sum;
}

/* The part of the range that lies between the device's first command and its last. */
static uint64_t measure_span(const ProfDeviceUsages *self, const ProfLane *lane,
                             const Device *device)
{
    ProfInterval range = self->interval, span = PROF_NO_INTERVAL;
    for (guint i = 0; i < device->commands->len; i++) {
        ProfInterval command = g_array_index(device->commands, Command, i).interval;
        span = (ProfInterval){MIN(span.from, command.from), MAX(span.to, command.to)};
    }
    PROF_LOCK_HISTORY(self->history);
    gboolean has_earlier =
        prof_lane_count_missing(lane, (ProfInterval){PROF_ALL_TIME.from, range.from}) > 0;
    gboolean has_later =
        prof_lane_count_missing(lane, (ProfInterval){range.to, PROF_ALL_TIME.to}) > 0;
    for (guint i = 0; i < lane->rows->len; i++) {
        const ProfRow *row = lane->rows->pdata[i];
        has_earlier |= row->kind == PROF_ROW_COMMANDS && last_event_by(row, range.from);
        has_later |= row->kind == PROF_ROW_COMMANDS && row->last_end > range.to;
    }
    return (uint64_t)((has_later ? range.to : span.to) - (has_earlier ? range.from : span.from));
}

static uint64_t measure(const ProfDeviceUsages *self, const ProfLane *lane, Device *device,
                        ProfUsage usage)
{
    switch (usage) {
    case PROF_USAGE_KERNELS:
        return measure_union(device, RUNS_KERNEL);
    case PROF_USAGE_TRANSFERS:
        return measure_union(device, RUNS_TRANSFER);
    case PROF_USAGE_OVERLAP:
        return measure_union(device, RUNS_KERNEL) + measure_union(device, RUNS_TRANSFER) -
               measure_union(device, RUNS_KERNEL | RUNS_TRANSFER);
    case PROF_USAGE_SPAN:
        return measure_span(self, lane, device);
    default:
        return measure_union(device, RUNS_KERNEL | RUNS_TRANSFER | RUNS_OTHER);
    }
}

/* Busy time has no events, and so no series, but some other node of its track has. */
static const ProfLane *find_lane(const ProfHistory *history, const ProfNode *root)
{
    for (const ProfNode *node = root; node && node->root == root; node = prof_node_next(node)) {
        ProfNodeFields fields = prof_node_fields(node);
        const ProfSeries *series =
            fields.origin_count > 0 ? prof_history_find_series(history, fields.origins[0]) : NULL;
        if (series)
            return series->lane;
    }
    return NULL;
}

static ProfFigures memory_figures(const ProfDeviceUsages *self, const ProfLane *lane,
                                  const Device *device)
{
    ProfFigures figures = prof_usage_figures(PROF_USAGE_MEMORY, device->memory);
    /* So that memory that was only freed in the range still has a row, with its peak. */
    figures.open_calls = figures.max > 0;
    PROF_LOCK_HISTORY(self->history);
    const ProfHistoryRun *run = self->history->runs->pdata[lane->run];
    figures.max_at = (uint64_t)MAX(device->peak_at - run->start, 0);
    figures.inexact =
        prof_lane_has_gap(lane, (ProfInterval){device->memory_since, self->interval.to});
    return figures;
}

ProfFigures prof_device_usages_get(ProfDeviceUsages *self, const ProfNode *node)
{
    ProfUsage usage = prof_usage_named(node->name);
    g_mutex_lock(&self->history->mutex);
    const ProfLane *lane = usage < PROF_USAGE_COUNT ? find_lane(self->history, node->root) : NULL;
    Device *device = lane ? obtain_device(self, lane) : NULL;
    gboolean lacks_commands = lane && prof_lane_count_missing(lane, self->interval) > 0;
    g_mutex_unlock(&self->history->mutex);
    if (!device || (usage != PROF_USAGE_MEMORY && device->commands->len == 0))
        return (ProfFigures){0};

    ProfFigures figures =
        usage == PROF_USAGE_MEMORY
            ? memory_figures(self, lane, device)
            : prof_usage_figures(usage,
                                 (ProfSegUsage){.count = device->commands->len,
                                                .total = measure(self, lane, device, usage)});
    /* The whole run's are marked if it could not time some commands, which have no events. */
    figures.inexact |= lacks_commands || node->figures->inexact;
    return figures;
}

#include "core/formats/prof/history-reader.h"

#include "core/base/input-errors.h"
#include "core/formats/prof/waits-format.h"
#include "snapshot/read/segment-view.h"

#include <math.h>

#define MAX_TEXT_BYTES ((size_t)PROF_MAX_SERIES_TEXT_MIB << 20)
#define MAX_COMMANDS_SORTED (4 << 20)
#define MAX_DISCARDED 8
#define LEFT_OUT G_MAXUINT

typedef struct {
    ProfSeries *series; /* NULL if its run is left out */
    guint run;          /* as the input numbers them */
} InputSeries;

typedef struct {
    ProfLane *lane;
    ProfInterval interval;
} Command;

struct ProfHistoryReader {
    ProfHistory *history;
    ProfOriginMap *origins;
    ProfTimestamp shift;
    GArray *runs;  /* the history's number for each run of the input, or LEFT_OUT */
    GArray *known; /* InputSeries, indexed by the input's series numbers */

    GArray *commands; /* they arrive row by row, but busy time is added in order of their ends */
    size_t text_bytes;
    gboolean has_resumed;
};

ProfHistoryReader *prof_history_reader_new(ProfHistory *history, ProfOriginMap *origins,
                                           ProfTimestamp shift)
{
    ProfHistoryReader reader = {.history = history,
                                .origins = origins,
                                .shift = shift,
                                .runs = g_array_new(FALSE, FALSE, sizeof(guint)),
                                .known = g_array_new(FALSE, FALSE, sizeof(InputSeries)),
                                .commands = g_array_new(FALSE, FALSE, sizeof(Command))};
    return g_memdup2(&reader, sizeof reader);
}

void prof_history_reader_free(ProfHistoryReader *reader)
{
    g_array_unref(reader->runs);
    g_array_unref(reader->known);
    g_array_unref(reader->commands);
    g_free(reader);
}

void prof_history_reader_add_run(ProfHistoryReader *self, const ProfRun *run, guint number)
{
    PROF_LOCK_HISTORY(self->history);
    if (run) {
        ProfHistoryRun *seen = prof_history_obtain_run(self->history, number);
        seen->pid = run->pid;
        seen->rank = run->rank;
    }
    g_array_append_vals(self->runs, &(guint){run ? number : LEFT_OUT}, 1);
}

void prof_history_reader_resume(ProfHistoryReader *self)
{
    self->has_resumed |= self->known->len > 0;
    g_array_set_size(self->known, 0);
}

static ProfTimestamp unpack_timestamp(const ProfHistoryReader *self, ProfUnpacker *in)
{
    return prof_timestamp_clamp((__int128)prof_unpack_signed(in) + self->shift);
}

static guint number_of_run(const ProfHistoryReader *self, guint run)
{
    return run < self->runs->len ? g_array_index(self->runs, guint, run) : LEFT_OUT;
}

static InputSeries unpack_series_ref(const ProfHistoryReader *self, ProfUnpacker *in)
{
    uint64_t number = prof_unpack(in, UINT32_MAX);
    return prof_unpack_require(in, number < self->known->len)
               ? g_array_index(self->known, InputSeries, number)
               : (InputSeries){0};
}

static ProfLane *unpack_lane(const ProfHistoryReader *self, ProfUnpacker *in)
{
    const ProfSeries *root = unpack_series_ref(self, in).series;
    return root ? root->lane : NULL;
}

static gboolean check_text_limits(ProfHistoryReader *self, ProfUnpacker *in, const char *text)
{
    size_t length = strlen(text);
    return prof_unpack_require(in, length < PROF_TEXT_SIZE + 16 &&
                                       (self->text_bytes += length) <= MAX_TEXT_BYTES);
}

static void read_clocks(ProfHistoryReader *self, ProfUnpacker *in)
{
    for (guint i = 0; prof_unpack_has_more(in); i++) {
        ProfTimestamp start = unpack_timestamp(self, in), first_seen = unpack_timestamp(self, in);
        ProfTimestamp reset_at = unpack_timestamp(self, in), now = unpack_timestamp(self, in);
        if (number_of_run(self, i) == LEFT_OUT)
            continue;
        ProfHistoryRun *run = self->history->runs->pdata[number_of_run(self, i)];
        run->start = start;
        run->first_seen = self->has_resumed ? run->first_seen : first_seen;
        /* Each connection places a reset a little differently. */
        if (reset_at > MAX(run->reset_at, start) && reset_at - run->reset_at > PROF_CLOCK_SLACK_NS)
            prof_history_note_reset(self->history, run, reset_at);
        prof_history_set_now(self->history, run, now);
    }
}

static ProfSeries *obtain_series(ProfHistoryReader *self, ProfUnpacker *in, ProfOrigin origin,
                                 ProfKind kind, ProfSeries *parent, const char *name)
{
    guint anchor = kind == PROF_KIND_ANCHOR ? (guint)prof_unpack(in, 2 * PROF_MAX_DEPTH + 1) : 0;
    const char *variant = kind == PROF_KIND_VARIANT ? prof_unpack_text(in) : NULL;
    const char *location = kind == PROF_KIND_SITE ? prof_unpack_optional_text(in) : NULL;
    kind = kind == PROF_KIND_VARIANT ? PROF_KIND_KERNEL : kind;
    if (origin.run == LEFT_OUT || !prof_unpack_require(in, origin.node != 0))
        return NULL;
    ProfSeries *series = prof_history_find_series(self->history, origin);
    gboolean fits = parent ? (prof_seg_kind_may_contain(parent->kind, kind) ||
                              (parent->kind == PROF_KIND_DEVICE && kind == PROF_KIND_COUNTER)) &&
                                 parent->depth <= PROF_MAX_DEPTH && parent->origin.run == origin.run
                           : kind == PROF_KIND_THREAD || kind == PROF_KIND_DEVICE;
    if (series ||
        !prof_unpack_require(in, fits && self->history->series->len < PROF_MAX_MERGED_PATHS) ||
        !check_text_limits(self, in, name) || (variant && !check_text_limits(self, in, variant)) ||
        (location && !check_text_limits(self, in, location)))
        return series;
    if (parent && kind == PROF_KIND_ANCHOR)
        return prof_history_add_anchor(self->history, origin, parent, anchor >> 1, anchor % 2 == 1);
    series = prof_history_add_series(self->history, origin, kind, name, parent);
    series->variant = prof_history_keep_text(self->history, variant);
    series->location = prof_history_keep_text(self->history, location);
    return series;
}

static void read_series(ProfHistoryReader *self, ProfUnpacker *in)
{
    while (prof_unpack_has_more(in) &&
           prof_unpack_require(in, self->known->len < PROF_MAX_MERGED_PATHS)) {
        InputSeries known = {NULL, (guint)prof_unpack(in, PROF_MAX_RUNS)};
        ProfOrigin origin = {number_of_run(self, known.run),
                             prof_origin_map_unpack(self->origins, in, known.run)};
        ProfKind kind = (ProfKind)prof_unpack(in, PROF_KIND_LAST);
        guint outer = (guint)prof_unpack(in, self->known->len);
        ProfSeries *parent =
            outer > 0 ? g_array_index(self->known, InputSeries, outer - 1).series : NULL;
        const char *name = prof_unpack_text(in);
        known.series = obtain_series(self, in, origin, kind, parent, name);
        g_array_append_val(self->known, known);
    }
}

static void read_lane(ProfHistoryReader *self, ProfUnpacker *in, ProfLane *lane)
{
    const char *label = prof_unpack_text(in);
    if (!g_str_equal(label, lane->label) && check_text_limits(self, in, label))
        lane->label = g_string_chunk_insert_const(self->history->names, label);
    lane->ring.missed = prof_unpack(in, UINT64_MAX);
    g_array_set_size(lane->open_zones, 0);
    while (prof_unpack_has_more(in) && lane->open_zones->len < PROF_MAX_DEPTH) {
        const ProfSeries *zone = unpack_series_ref(self, in).series;
        ProfTimestamp begin = unpack_timestamp(self, in);
        if (zone && zone->kind == PROF_KIND_ZONE && zone->row && zone->lane == lane)
            g_array_append_val(lane->open_zones, ((ProfOpenZone){zone->number, begin}));
    }
}

static void read_gaps(ProfHistoryReader *self, ProfUnpacker *in, ProfLane *lane)
{
    while (prof_unpack_has_more(in)) {
        ProfGap gap = {.cause = (ProfGapCause)prof_unpack(in, PROF_GAP_DISCARDED)};
        gap.from = unpack_timestamp(self, in);
        gap.to = unpack_timestamp(self, in);
        gap.count = prof_unpack(in, UINT64_MAX);
        gap.is_estimate = (gboolean)prof_unpack(in, 1);
        /* After a reconnection, the sender does not know when the earlier events ended. */
        if (self->has_resumed)
            gap.from = MAX(gap.from, lane->last_end);
        gap.from = MIN(gap.from, gap.to);
        if (gap.cause == PROF_GAP_DISCARDED)
            prof_lane_note_discarded(
                lane, gap, lane->discarded->len < MAX_DISCARDED ? PROF_ALL_TIME : PROF_NO_INTERVAL);
        else
            prof_lane_add_gap(lane, gap);
    }
}

static int compare_commands(gconstpointer a, gconstpointer b)
{
    ProfTimestamp first = ((const Command *)a)->interval.to,
                  second = ((const Command *)b)->interval.to;
    return (first > second) - (first < second);
}

static void add_busy_times(ProfHistoryReader *self)
{
    g_array_sort(self->commands, compare_commands);
    for (guint i = 0; i < self->commands->len; i++) {
        const Command *command = &g_array_index(self->commands, Command, i);
        prof_history_add_busy(self->history, command->lane, command->interval);
    }
    g_array_set_size(self->commands, 0);
}

typedef struct {
    ProfRowEvent event;
    gboolean has_details; /* the same for all of a chunk */
    size_t extra_size;
    union {
        ProfCommandExtra command;
        char note[2 * PROF_MAX_NOTE];
    };
} Call;

static void unpack_details(ProfHistoryReader *self, ProfUnpacker *in, guint run,
                           ProfCommandExtra *command)
{
    command->site = prof_origin_map_unpack(self->origins, in, run);
    command->direction = prof_unpack(in, PROF_DIRECTION_LAST);
    uint64_t bytes = prof_unpack(in, PROF_MAX_VALUE);
    command->has_bytes = bytes > 0;
    command->bytes = bytes > 0 ? bytes - 1 : 0;
}

static void unpack_call(ProfHistoryReader *self, ProfUnpacker *in, InputSeries known, Call *call)
{
    call->extra_size = 0;
    if (known.series->kind == PROF_KIND_COUNTER) {
        const char *bytes = prof_unpack_bytes(in, sizeof call->event.ns);
        if (bytes)
            memcpy(&call->event.ns, bytes, sizeof call->event.ns);
        call->event.ns = GINT64_FROM_LE(call->event.ns);
        prof_unpack_require(in, isfinite(call->event.value));
    } else if (prof_kind_is_command(known.series->kind)) {
        call->event.ns = (int64_t)prof_unpack(in, PROF_MAX_TIMESTAMP);
        call->command =
            (ProfCommandExtra){.queue_wait = (int64_t)prof_unpack(in, PROF_MAX_TIMESTAMP)};
        call->command.enqueued_in = prof_origin_map_unpack(self->origins, in, known.run);
        if (call->has_details)
            unpack_details(self, in, known.run, &call->command);
        call->extra_size = sizeof call->command;
    } else {
        uint64_t flagged = prof_unpack(in, 2 * PROF_MAX_TIMESTAMP + 1);
        size_t length = flagged & 1 ? (size_t)prof_unpack(in, sizeof call->note - 1) : 0;
        const char *note = flagged & 1 ? prof_unpack_bytes(in, length) : NULL;
        call->event.ns = (int64_t)(flagged >> 1);
        if (note) {
            memcpy(call->note, note, length);
            call->note[length] = '\0';
            call->extra_size = length + 1;
        }
    }
}

static ProfRow *obtain_row(ProfHistory *history, ProfLane *lane, ProfSeries *series, guint group,
                           guint level)
{
    level = MIN(level, PROF_MAX_LEVELS - 1);
    if (series->row || !prof_kind_is_timed(series->kind))
        return series->row;
    if (!prof_kind_is_command(series->kind))
        return prof_history_iteration_row(history, lane, series)
                   ? series->row
                   : prof_lane_obtain_row(lane, PROF_ROW_SPANS, 0, level);
    while (lane->queue_tags->len <= group)
        prof_lane_queue_number(lane, lane->queue_tags->len);
    return prof_lane_obtain_row(lane, PROF_ROW_COMMANDS, group, level);
}

static void read_events(ProfHistoryReader *self, ProfUnpacker *in, ProfLane *lane,
                        gboolean are_only_kept)
{
    guint group = (guint)prof_unpack(in, PROF_MAX_PLOTS),
          level = (guint)prof_unpack(in, PROF_WIRE_HAS_DETAILS + PROF_MAX_DEPTH);
    Call call = {.has_details = level >= PROF_WIRE_HAS_DETAILS};
    level %= PROF_WIRE_HAS_DETAILS;
    for (__int128 end = self->shift; prof_unpack_has_more(in);) {
        InputSeries known = unpack_series_ref(self, in);
        if (!prof_unpack_require(in, known.series && known.series->lane->run == lane->run) ||
            !known.series)
            return;
        call.event = (ProfRowEvent){.end = prof_timestamp_clamp(end += prof_unpack_signed(in)),
                                    .series = known.series->number};
        unpack_call(self, in, known, &call);
        ProfRow *row =
            obtain_row(self->history, lane, known.series, MIN(group, PROF_MAX_QUEUES - 1), level);
        if (!prof_unpack_require(in, row != NULL) || !row)
            continue;
        if (are_only_kept) {
            prof_history_keep_call(self->history, row, call.event, call.note, call.extra_size);
            continue;
        }

        prof_lane_note_end(lane, row, call.event.end);
        prof_history_add_call(self->history, row, call.event, call.note, call.extra_size);
        prof_history_trim(self->history);
        if (row->kind == PROF_ROW_COMMANDS)
            g_array_append_vals(self->commands,
                                &(Command){lane, {call.event.end - call.event.ns, call.event.end}},
                                1);
        if (self->commands->len == MAX_COMMANDS_SORTED)
            add_busy_times(self);
    }
}

static void read_wait_coverage(ProfHistoryReader *self, ProfUnpacker *in)
{
    guint number = number_of_run(self, (guint)prof_unpack(in, PROF_MAX_RUNS));
    if (number != LEFT_OUT && !in->is_broken)
        prof_unpack_wait_coverage(in, &prof_history_obtain_run(self->history, number)->waits,
                                  self->shift);
}

void prof_history_read(ProfHistoryReader *self, ProfWireChunk *chunk)
{
    PROF_LOCK_HISTORY(self->history);
    ProfUnpacker *in = &chunk->body;
    ProfLane *lane;
    switch (chunk->type) {
    case PROF_WIRE_CLOCKS:
        read_clocks(self, in);
        break;
    case PROF_WIRE_SERIES:
        read_series(self, in);
        break;
    case PROF_WIRE_LANE:
        if ((lane = unpack_lane(self, in)))
            read_lane(self, in, lane);
        break;
    case PROF_WIRE_GAPS:
        if ((lane = unpack_lane(self, in)))
            read_gaps(self, in, lane);
        break;
    case PROF_WIRE_KEPT:
    case PROF_WIRE_EVENTS:
        if ((lane = unpack_lane(self, in)))
            read_events(self, in, lane, chunk->type == PROF_WIRE_KEPT);
        break;
    case PROF_WIRE_WAITS:
        if ((lane = unpack_lane(self, in)))
            prof_unpack_waits(in, self->history, lane, self->shift);
        break;
    case PROF_WIRE_DISCARDED_WAITS:
        if ((lane = unpack_lane(self, in)))
            prof_unpack_discarded_waits(in, lane, self->shift);
        break;
    case PROF_WIRE_WAIT_COVERAGE:
        read_wait_coverage(self, in);
        break;
    case PROF_WIRE_DONE:
        add_busy_times(self);
        break;
    default:
        break;
    }
}

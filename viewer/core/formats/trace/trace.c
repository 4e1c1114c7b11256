#include "core/formats/trace/trace.h"

#include "core/formats/trace/trace-json.h"
#include "core/formats/trace/trace-tallies.h"
#include "snapshot/output/wording.h"

#include <inttypes.h>

#define NEVER G_MAXINT64

/* One depth of a track. Trace viewers drop or misplace calls that overlap without nesting, by as
 * little as a nanosecond, so the edges written so far are remembered. */
typedef struct {
    ProfTimestamp last_end;
    ProfTimestamp first_begin; /* the earliest since the enclosing zone last ended, or NEVER */

    /* The next event of this depth, in the history slice being written. */
    ProfEventBlock **block, **end;
    guint index;
} Level;

typedef struct {
    ProfTraceTrack id;
    const ProfLane *lane;
    const ProfRow *row; /* NULL for the lane's main track, which has its zones or enqueues */
    GArray *levels;
} Track;

struct ProfTrace {
    ProfTraceJson json;
    const ProfHistorySlice *slice; /* being written */
    ProfJob *job;
    GPtrArray *tracks;
    GHashTable *by_owner;  /* Track, by its lane or row */
    GHashTable *by_origin; /* zones' and sites' series, to find where a command was enqueued */
    guint series_count;
    uint64_t last_id, events, discarded;
    gboolean has_discarded_waits;
};

static void track_free(gpointer track)
{
    g_array_unref(((Track *)track)->levels);
    g_free(track);
}

static guint hash_origin(gconstpointer key)
{
    const ProfOrigin *origin = key;
    return origin->node / PROF_NODE_ALIGNMENT + origin->run * 7919;
}

static gboolean are_same_origin(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(ProfOrigin)) == 0;
}

ProfTrace *prof_trace_begin(FILE *out)
{
    ProfTrace trace = {.tracks = g_ptr_array_new_with_free_func(track_free),
                       .by_owner = g_hash_table_new(NULL, NULL),
                       .by_origin = g_hash_table_new(hash_origin, are_same_origin)};
    prof_trace_json_init(&trace.json, out);
    return g_memdup2(&trace, sizeof trace);
}

static Track *obtain_track(ProfTrace *self, const ProfLane *lane, const ProfRow *row)
{
    gpointer owner = row ? (gpointer)row : (gpointer)lane;
    Track *track = g_hash_table_lookup(self->by_owner, owner);
    if (!track) {
        ProfTraceTrack id = {prof_trace_json_pid(&self->json, self->slice, lane->run),
                             (int)self->tracks->len + 1};
        track = g_memdup2(&(Track){id, lane, row, g_array_new(FALSE, FALSE, sizeof(Level))},
                          sizeof *track);
        g_ptr_array_add(self->tracks, track);
        g_hash_table_insert(self->by_owner, owner, track);
    }
    return track;
}

static Level *obtain_level(const ProfTrace *self, Track *track, guint depth)
{
    while (track->levels->len <= depth)
        g_array_append_vals(track->levels,
                            &(Level){.last_end = self->json.origin - 1, .first_begin = NEVER}, 1);
    return &g_array_index(track->levels, Level, depth);
}

static void begin_complete_event(ProfTrace *self, const Track *track, guint series,
                                 ProfInterval call)
{
    prof_trace_json_begin(&self->json, 'X', track->id, call.from);
    prof_trace_json_time(&self->json, ",\"dur\":", call.to - call.from);
    prof_trace_json_name(&self->json, self->slice->series->pdata[series]);
}

/* Moves the call's edges so that it nests. As the clock's calibration is refined, a long zone's
 * begin can land a little after that of the first zone inside it. */
static ProfInterval adjust_to_nest(ProfTrace *self, Track *track, guint depth, ProfInterval call)
{
    Level *inner = obtain_level(self, track, depth + 1), *own = inner - 1;
    if (inner->first_begin < call.from &&
        call.from - inner->first_begin < 1000 + (call.to - call.from) / 1000)
        call.from = inner->first_begin;
    for (const Level *outer = own - depth; outer <= own; outer++)
        call.from = MAX(call.from, outer->last_end + 1);
    call.to = MAX(call.to, call.from);
    inner->first_begin = NEVER;
    own->first_begin = MIN(own->first_begin, call.from);
    own->last_end = call.to;
    return call;
}

/* A note is a separate event: as one of the zone's args, it would make speedscope treat the zone's
 * calls as different functions. */
static void write_note(ProfTrace *self, const Track *track, ProfTimestamp end, const char *note)
{
    prof_trace_json_begin(&self->json, 'i', track->id, end - 1);
    prof_trace_json_text(&self->json, ",\"s\":\"t\",\"cat\":\"note\",\"name\":", note);
    prof_trace_json_end(&self->json, "}");
}

/* Writes zones in the order in which they ended, which puts a zone after those inside it. */
static void write_zones(ProfTrace *self, Track *track, guint depth, ProfTimestamp until)
{
    Level *level = obtain_level(self, track, depth);
    gboolean has_inner = depth + 2 < track->levels->len;
    while (level->block != level->end && (*level->block)->events[level->index].end <= until) {
        const ProfEventBlock *block = *level->block;
        const ProfRowEvent *event = &block->events[level->index];
        if (has_inner)
            write_zones(self, track, depth + 1, event->end);
        ProfInterval call =
            adjust_to_nest(self, track, depth, (ProfInterval){event->end - event->ns, event->end});
        begin_complete_event(self, track, event->series, call);
        prof_trace_json_end(&self->json, "}");
        if (event->extra)
            write_note(self, track, call.to, prof_block_note(block, event));
        self->events++;
        if (++level->index == block->count) {
            level->index = 0;
            level->block = prof_job_report(self->job, self->events, self->slice->event_count)
                               ? level->block + 1
                               : level->end;
        }
    }
    if (has_inner)
        write_zones(self, track, depth + 1, until);
}

/* Writes the args of a command, and nothing for any other event. */
static void write_details(ProfTrace *self, const ProfEventBlock *block, const ProfRowEvent *event)
{
    static const char *const directions[PROF_DIRECTION_LAST + 1] = {
        [PROF_DIRECTION_TO_DEVICE] = "to_device",
        [PROF_DIRECTION_TO_HOST] = "to_host",
        [PROF_DIRECTION_ON_DEVICE] = "on_device"};
    if (block->row->kind != PROF_ROW_COMMANDS)
        return;
    ProfTraceJson *json = &self->json;
    const ProfSeries *series = self->slice->series->pdata[event->series];
    ProfCommandExtra command = prof_block_command(block, event);
    const ProfSeries *site =
        g_hash_table_lookup(self->by_origin, &(ProfOrigin){series->origin.run, command.site});
    prof_trace_json_number(json, ",\"args\":{\"queue\":", block->row->group + 1);
    if (series->variant)
        prof_trace_json_lasting_text(json, ",\"variant\":", series->variant);
    if (command.has_bytes)
        prof_trace_json_number(json, ",\"bytes\":", command.bytes);
    if (command.direction)
        prof_trace_json_lasting_text(json, ",\"direction\":", directions[command.direction]);
    if (site && site->location && *site->name)
        prof_trace_json_lasting_text(json, ",\"function\":", site->name);
    if (site && site->location)
        prof_trace_json_lasting_text(json, ",\"location\":", site->location);
    g_string_append_c(json->text, '}');
}

/* Async events need not nest. */
static void write_async(ProfTrace *self, const Track *track, const ProfEventBlock *block,
                        const ProfRowEvent *event)
{
    self->last_id++;
    for (const char *phase = "be"; *phase; phase++) {
        prof_trace_json_begin(&self->json, *phase, track->id,
                              event->end - (*phase == 'b' ? event->ns : 0));
        prof_trace_json_name(&self->json, self->slice->series->pdata[event->series]);
        prof_trace_json_number(&self->json, ",\"id\":", self->last_id);
        if (*phase == 'b')
            write_details(self, block, event);
        prof_trace_json_end(&self->json, "}");
    }
}

static void write_flow(ProfTrace *self, const Track *queue, ProfTimestamp begin,
                       ProfCommandExtra command)
{
    const ProfSeries *zone =
        g_hash_table_lookup(self->by_origin, &(ProfOrigin){queue->lane->run, command.enqueued_in});
    /* An arrow has to start inside an event. Outside any zone the thread is unknown too, so an
     * empty event is put on the device's track. */
    ProfTraceTrack thread = obtain_track(self, zone ? zone->lane : queue->lane, NULL)->id;
    if (!zone) {
        prof_trace_json_begin(&self->json, 'X', thread, begin - command.queue_wait);
        prof_trace_json_end(&self->json, ",\"dur\":0,\"cat\":\"enqueue\",\"name\":\"enqueue\"}");
    }
    self->last_id++;
    prof_trace_json_begin(&self->json, 's', thread, begin - command.queue_wait);
    prof_trace_json_number(&self->json,
                           ",\"cat\":\"enqueue\",\"name\":\"enqueue\",\"id\":", self->last_id);
    prof_trace_json_end(&self->json, "}");
    prof_trace_json_begin(&self->json, 'f', queue->id, begin);
    prof_trace_json_number(
        &self->json,
        ",\"bp\":\"e\",\"cat\":\"enqueue\",\"name\":\"enqueue\",\"id\":", self->last_id);
    prof_trace_json_end(&self->json, "}");
}

/* Writes a command or an iteration. One that barely overlaps the previous one is moved after it;
 * one that overlaps more becomes an async event. */
static void write_sequential(ProfTrace *self, Track *track, const ProfEventBlock *block,
                             const ProfRowEvent *event)
{
    Level *level = obtain_level(self, track, 0);
    ProfTimestamp begin = MAX(event->end - event->ns, level->last_end + 1);
    if (begin - (event->end - event->ns) > PROF_CLOCK_SLACK_NS) {
        write_async(self, track, block, event);
        return;
    }
    level->last_end = begin + event->ns;
    begin_complete_event(self, track, event->series, (ProfInterval){begin, level->last_end});
    write_details(self, block, event);
    prof_trace_json_end(&self->json, "}");
    if (block->row->kind == PROF_ROW_COMMANDS)
        write_flow(self, track, begin, prof_block_command(block, event));
}

static void write_value(ProfTrace *self, const Track *track, const ProfRowEvent *event)
{
    char value[G_ASCII_DTOSTR_BUF_SIZE];
    prof_trace_json_begin(&self->json, 'C', track->id, event->end);
    prof_trace_json_name(&self->json, self->slice->series->pdata[event->series]);
    g_string_append(self->json.text, ",\"args\":{\"value\":");
    g_string_append(self->json.text, g_ascii_dtostr(value, sizeof value, event->value));
    prof_trace_json_end(&self->json, "}}");
}

/* A counter belongs to its process, so its name has to tell the devices apart. */
static void write_memory(ProfTrace *self, const ProfLaneSlice *lane, const ProfEventBlock *block)
{
    ProfTraceTrack process = {prof_trace_json_pid(&self->json, self->slice, lane->lane->run), 0};
    g_autofree char *name = g_strdup_printf("%s, memory", lane->label);
    for (const ProfRowEvent *event = block->events; event < block->events + block->count; event++) {
        prof_trace_json_begin(&self->json, 'C', process, event->end);
        prof_trace_json_text(&self->json, ",\"cat\":\"memory\",\"name\":", name);
        prof_trace_json_number(&self->json, ",\"args\":{\"bytes\":", prof_event_bytes(event));
        prof_trace_json_end(&self->json, "}}");
    }
}

static void write_block(ProfTrace *self, const ProfEventBlock *block)
{
    const ProfRow *row = block->row;
    gboolean has_own_track = row->kind == PROF_ROW_COMMANDS || row->kind == PROF_ROW_ITERATIONS;
    Track *track = obtain_track(self, row->lane, has_own_track ? row : NULL);
    for (const ProfRowEvent *event = block->events; event < block->events + block->count; event++) {
        if (has_own_track)
            write_sequential(self, track, block, event);
        else if (row->kind == PROF_ROW_COUNTER)
            write_value(self, track, event);
        else
            write_async(self, track, block, event);
    }
    self->events += block->count;
}

static void write_waits(ProfTrace *self, const ProfLaneSlice *lane, const ProfEventBlock *block)
{
    Track *track = obtain_track(self, lane->lane, block->row);
    Level *level = obtain_level(self, track, 0);
    gboolean is_estimate =
        g_array_index(self->slice->runs, ProfHistoryRun, lane->lane->run).waits.source ==
        PROF_SAMPLED_BY_TIMER;
    for (const ProfRowEvent *wait = block->events; wait < block->events + block->count; wait++) {
        ProfTimestamp begin = MAX(wait->end - wait->ns, level->last_end + 1);
        level->last_end = MAX(wait->end, begin);
        prof_trace_json_begin(&self->json, 'X', track->id, begin);
        prof_trace_json_time(&self->json, ",\"dur\":", level->last_end - begin);
        prof_trace_json_lasting_text(
            &self->json, ",\"cat\":\"wait\",\"name\":",
            prof_wait_state(wait) == PROF_THREAD_BLOCKED ? "blocked" : "waiting for a processor");
        prof_trace_json_end(&self->json, is_estimate ? ",\"args\":{\"estimated\":true}}" : "}");
    }
}

static void write_lane(ProfTrace *self, const ProfLaneSlice *lane)
{
    ProfEventBlock **block = (ProfEventBlock **)lane->blocks->pdata;
    guint left = lane->blocks->len;
    if (left > 0 && (*block)->row->kind == PROF_ROW_ZONES) {
        Track *track = obtain_track(self, lane->lane, NULL);
        for (; left > 0 && (*block)->row->kind == PROF_ROW_ZONES; block++, left--) {
            Level *level = obtain_level(self, track, (*block)->row->level + 1) - 1;
            level->block = level->end == block && level->block != level->end ? level->block : block;
            level->end = block + 1;
        }
        write_zones(self, track, 0, NEVER);
    }
    for (; left > 0 && prof_job_report(self->job, self->events, self->slice->event_count);
         left--, block++) {
        if (prof_row_is_memory((*block)->row))
            write_memory(self, lane, *block);
        else
            write_block(self, *block);
    }
    for (guint i = 0; i < lane->waits->len; i++)
        write_waits(self, lane, lane->waits->pdata[i]);
    self->has_discarded_waits |= lane->discarded_waits->len > 0;

    for (guint i = 0; i < lane->gaps->len; i++) {
        const ProfGap *gap = &g_array_index(lane->gaps, ProfGap, i);
        if (gap->count == 0)
            continue;
        self->discarded += gap->cause == PROF_GAP_DISCARDED ? gap->count : 0;
        prof_trace_json_begin(&self->json, 'i', obtain_track(self, lane->lane, NULL)->id, gap->to);
        prof_trace_json_number(
            &self->json,
            ",\"s\":\"t\",\"cat\":\"gap\",\"name\":\"events missed\",\"args\":{\"count\":",
            gap->count);
        prof_trace_json_end(&self->json, "}}");
    }
}

void prof_trace_add(ProfTrace *self, const ProfHistorySlice *slice, ProfJob *job)
{
    self->slice = slice;
    self->job = job;
    for (guint i = 0; self->tracks->len == 0 && i < slice->runs->len; i++)
        self->json.origin =
            MIN(self->json.origin, g_array_index(slice->runs, ProfHistoryRun, i).start);
    for (; self->series_count < slice->series->len; self->series_count++) {
        ProfSeries *series = slice->series->pdata[self->series_count];
        if (series->kind == PROF_KIND_ZONE || series->kind == PROF_KIND_SITE)
            g_hash_table_insert(self->by_origin, &series->origin, series);
    }
    for (guint i = 0; i < slice->lanes->len; i++)
        write_lane(self, &g_array_index(slice->lanes, ProfLaneSlice, i));
}

static void write_open_zones(ProfTrace *self, const ProfLaneSlice *lane)
{
    ProfTimestamp end = g_array_index(self->slice->runs, ProfHistoryRun, lane->lane->run).now;
    for (guint i = lane->open_zones->len; i-- > 0;) {
        ProfOpenZone zone = g_array_index(lane->open_zones, ProfOpenZone, i);
        guint depth = ((ProfSeries *)self->slice->series->pdata[zone.series])->depth - 1;
        Track *track = obtain_track(self, lane->lane, NULL);
        const Level *inner = obtain_level(self, track, depth + 1);
        if (!prof_open_zone_is_current(zone, inner[-1].last_end))
            continue;
        end = MAX(end, inner->last_end + 1);
        begin_complete_event(self, track, zone.series,
                             adjust_to_nest(self, track, depth, (ProfInterval){zone.begin, end}));
        prof_trace_json_end(&self->json, ",\"args\":{\"open\":true}}");
    }
}

static void write_name(ProfTrace *self, ProfTraceTrack id, const char *what, char *name)
{
    prof_trace_json_begin(&self->json, 'M', id, self->json.origin);
    prof_trace_json_text(&self->json, ",\"name\":", what);
    prof_trace_json_text(&self->json, ",\"args\":{\"name\":", name);
    prof_trace_json_end(&self->json, "}}");
    g_free(name);
}

static char *dup_track_name(const Track *track, const char *label)
{
    const ProfRow *row = track->row;
    if (!row && track->lane->kind == PROF_KIND_DEVICE)
        return g_strdup_printf("%s, enqueued", label);
    if (row && row->kind == PROF_ROW_WAITS)
        return g_strdup_printf("%s, waits", label);
    if (!row || row->kind == PROF_ROW_ITERATIONS)
        return g_strdup(row ? "iterations" : label);
    return g_strdup_printf("%s, queue %u%s", label, row->group + 1,
                           row->level > 0 ? ", overlapping" : "");
}

/* Also compares with the totals, since a program that cannot grow its ring loses events that no
 * reader can count. */
static uint64_t count_missed(const ProfTrace *self, const ProfSnapshot *snapshot)
{
    uint64_t missed = self->discarded, calls = 0;
    for (guint i = 0; i < self->slice->lanes->len; i++)
        missed += g_array_index(self->slice->lanes, ProfLaneSlice, i).ring.missed;
    for (const ProfNode *node = snapshot->tracks->top; node; node = prof_node_next(node))
        calls += prof_kind_is_tally(node->kind) || prof_kind_is_sampled(node->kind)
                     ? 0
                     : node->figures->count;
    return MAX(missed, calls - MIN(calls, self->events));
}

static void write_wait_summary(ProfTrace *self)
{
    gboolean is_sampled = FALSE, is_complete = !self->has_discarded_waits;
    for (guint i = 0; i < self->slice->runs->len; i++) {
        const ProfHistoryRun *run = &g_array_index(self->slice->runs, ProfHistoryRun, i);
        is_sampled |= run->waits.source != PROF_SAMPLED_NEVER;
        is_complete &=
            prof_wait_coverage_includes(&run->waits, (ProfInterval){run->start, run->now});
    }
    if (is_sampled)
        prof_trace_json_end(&self->json,
                            is_complete ? ",\"has_all_waits\":true" : ",\"has_all_waits\":false");
}

static void write_summary(ProfTrace *self, ProfTraceCounts counts, const ProfSnapshot *snapshot)
{
    prof_trace_json_number(&self->json, "\n],\"otherData\":{\"events\":", counts.events);
    prof_trace_json_number(&self->json, ",\"missed_events\":", counts.missed);
    write_wait_summary(self);
    prof_trace_json_end(&self->json, ",\"losses\":[");
    const char *start = "{\"cause\":";
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        for (size_t i = 0; i < run->loss_count; i++, start = ",{\"cause\":") {
            prof_trace_json_text(&self->json, start, prof_loss_cause_name(run->losses[i].cause));
            prof_trace_json_text(&self->json,
                                 ",\"name\":", run->losses[i].name ? run->losses[i].name : "");
            prof_trace_json_number(&self->json, ",\"count\":", run->losses[i].count);
            prof_trace_json_end(&self->json, "}");
        }
    }
    prof_trace_json_end(&self->json, "],\"tallies\":");
    prof_trace_write_tallies(&self->json, snapshot);
    prof_trace_json_end(&self->json, "}}\n");
}

ProfTraceCounts prof_trace_end(ProfTrace *self, const ProfHistorySlice *last,
                               const ProfSnapshot *snapshot)
{
    self->slice = last;
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < last->lanes->len; i++) {
        const ProfLaneSlice *lane = &g_array_index(last->lanes, ProfLaneSlice, i);
        write_open_zones(self, lane);
        g_hash_table_insert(labels, (gpointer)lane->lane, (gpointer)lane->label);
    }
    for (guint i = 0; i < self->tracks->len; i++) {
        const Track *track = self->tracks->pdata[i];
        write_name(self, track->id, "thread_name",
                   dup_track_name(track, g_hash_table_lookup(labels, track->lane)));
    }
    guint number = 0;
    for (const ProfRun *run = snapshot->runs; run; run = run->next)
        write_name(self, (ProfTraceTrack){prof_trace_json_pid(&self->json, last, number++), 0},
                   "process_name",
                   run->rank >= 0 ? g_strdup_printf("%s, rank %d", run->program, run->rank)
                                  : g_strdup(run->program));

    ProfTraceCounts counts = {self->events, count_missed(self, snapshot)};
    write_summary(self, counts, snapshot);
    prof_trace_json_clear(&self->json);
    g_ptr_array_unref(self->tracks);
    g_hash_table_unref(self->by_owner);
    g_hash_table_unref(self->by_origin);
    g_free(self);
    return counts;
}

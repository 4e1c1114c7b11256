#include "core/formats/prof/history-writer.h"

#include "core/codec/packing.h"
#include "core/formats/prof/waits-format.h"

struct ProfHistoryWriter {
    GString *out;
    guint series_count;
    GPtrArray *lanes; /* GBytes: each lane's last LANE chunk, which is not repeated if unchanged */
};

ProfHistoryWriter *prof_history_writer_new(void)
{
    ProfHistoryWriter writer = {g_string_new(NULL), 0,
                                g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    return g_memdup2(&writer, sizeof writer);
}

void prof_history_writer_free(ProfHistoryWriter *writer)
{
    g_string_free(writer->out, TRUE);
    g_ptr_array_unref(writer->lanes);
    g_free(writer);
}

static void send_chunk(GString *out, FILE *file)
{
    prof_pack_end_chunk(out, PROF_CHUNK_HEADER_SIZE);
    fwrite(out->str, 1, out->len, file);
    g_string_truncate(out, 0);
}

static void write_clocks(GString *out, FILE *file, const GArray *runs)
{
    prof_pack_begin_chunk(out, PROF_WIRE_CLOCKS);
    for (guint i = 0; i < runs->len; i++) {
        const ProfHistoryRun *run = &g_array_index(runs, ProfHistoryRun, i);
        const ProfTimestamp timestamps[] = {run->start, run->first_seen, run->reset_at, run->now};
        for (size_t j = 0; j < G_N_ELEMENTS(timestamps); j++)
            prof_pack_signed(out, timestamps[j]);
    }
    send_chunk(out, file);
}

static void write_series(ProfHistoryWriter *self, FILE *file, const GPtrArray *all)
{
    if (self->series_count == all->len)
        return;
    prof_pack_begin_chunk(self->out, PROF_WIRE_SERIES);
    for (; self->series_count < all->len; self->series_count++) {
        const ProfSeries *series = all->pdata[self->series_count];
        prof_pack(self->out, series->origin.run);
        prof_pack(self->out, series->origin.node);
        prof_pack(self->out, series->variant ? PROF_KIND_VARIANT : series->kind);
        prof_pack(self->out, series->parent ? series->parent->number + 1 : 0);
        prof_pack_text(self->out, series->name);
        if (series->kind == PROF_KIND_ANCHOR)
            prof_pack(self->out, series->depth << 1 | series->is_in_fiber);
        else if (series->kind == PROF_KIND_SITE)
            prof_pack_text(self->out, series->location);
        else if (series->variant)
            prof_pack_text(self->out, series->variant);
    }
    send_chunk(self->out, file);
}

static void write_lane(GString *out, FILE *file, const ProfLaneSlice *lane, GBytes **last)
{
    prof_pack_begin_chunk(out, PROF_WIRE_LANE);
    prof_pack(out, lane->lane->root);
    prof_pack_text(out, lane->label);
    prof_pack(out, lane->ring.missed);
    for (guint i = 0; i < lane->open_zones->len; i++) {
        ProfOpenZone zone = g_array_index(lane->open_zones, ProfOpenZone, i);
        prof_pack(out, zone.series);
        prof_pack_signed(out, zone.begin);
    }
    g_autoptr(GBytes) before = *last;
    *last = g_bytes_new(out->str, out->len);
    if (before && g_bytes_equal(before, *last))
        g_string_truncate(out, 0);
    else
        send_chunk(out, file);
}

static void write_gaps(GString *out, FILE *file, const ProfLaneSlice *lane)
{
    if (lane->gaps->len == 0)
        return;
    prof_pack_begin_chunk(out, PROF_WIRE_GAPS);
    prof_pack(out, lane->lane->root);
    for (guint i = 0; i < lane->gaps->len; i++) {
        const ProfGap *gap = &g_array_index(lane->gaps, ProfGap, i);
        prof_pack(out, gap->cause);
        prof_pack_signed(out, gap->from);
        prof_pack_signed(out, gap->to);
        prof_pack(out, gap->count);
        prof_pack(out, gap->is_estimate != FALSE);
    }
    send_chunk(out, file);
}

static void pack_event(GString *out, const ProfEventBlock *block, const ProfRowEvent *event)
{
    if (block->row->kind == PROF_ROW_COUNTER) {
        guint64 bits = GUINT64_TO_LE((guint64)event->ns);
        g_string_append_len(out, (const char *)&bits, sizeof bits);
        return;
    }
    if (block->row->kind == PROF_ROW_COMMANDS) {
        ProfCommandExtra command = prof_block_command(block, event);
        prof_pack(out, (uint64_t)event->ns);
        prof_pack(out, (uint64_t)command.queue_wait);
        prof_pack(out, command.enqueued_in);
        prof_pack(out, command.site);
        prof_pack(out, command.direction);
        prof_pack(out, command.has_bytes ? (uint64_t)command.bytes + 1 : 0);
        return;
    }
    const char *note = prof_block_note(block, event);
    prof_pack(out, (uint64_t)event->ns << 1 | (note != NULL));
    if (note) {
        prof_pack(out, strlen(note));
        g_string_append(out, note);
    }
}

static void write_events(GString *out, FILE *file, ProfWireType type, const ProfEventBlock *block)
{
    prof_pack_begin_chunk(out, type);
    prof_pack(out, block->row->lane->root);
    prof_pack(out, block->row->group);
    prof_pack(out, block->row->level +
                       (block->row->kind == PROF_ROW_COMMANDS ? PROF_WIRE_HAS_DETAILS : 0));
    ProfTimestamp last = 0;
    for (const ProfRowEvent *event = block->events; event < block->events + block->count; event++) {
        prof_pack(out, event->series);
        prof_pack_signed(out, event->end - last);
        last = event->end;
        pack_event(out, block, event);
    }
    send_chunk(out, file);
}

static void write_waits(GString *out, FILE *file, const ProfLaneSlice *lane)
{
    for (guint i = 0; i < lane->waits->len; i++) {
        prof_pack_begin_chunk(out, PROF_WIRE_WAITS);
        prof_pack(out, lane->lane->root);
        prof_pack_waits(out, lane->waits->pdata[i]);
        send_chunk(out, file);
    }
    if (lane->discarded_waits->len > 0) {
        prof_pack_begin_chunk(out, PROF_WIRE_DISCARDED_WAITS);
        prof_pack(out, lane->lane->root);
        prof_pack_discarded_waits(out, lane->discarded_waits);
        send_chunk(out, file);
    }
}

/* Without its intervals, it only says whether the run's waits are estimates. */
static void write_wait_coverage(GString *out, FILE *file, const GArray *runs,
                                gboolean has_intervals)
{
    for (guint i = 0; i < runs->len; i++) {
        ProfWaitCoverage coverage = g_array_index(runs, ProfHistoryRun, i).waits;
        if (coverage.source == PROF_SAMPLED_NEVER)
            continue;
        coverage.count = has_intervals ? coverage.count : 0;
        prof_pack_begin_chunk(out, PROF_WIRE_WAIT_COVERAGE);
        prof_pack(out, i);
        prof_pack_wait_coverage(out, &coverage);
        send_chunk(out, file);
    }
}

void prof_history_write(ProfHistoryWriter *self, FILE *file, const ProfHistorySlice *slice,
                        ProfJob *job)
{
    write_clocks(self->out, file, slice->runs);
    write_series(self, file, slice->series);
    write_wait_coverage(self->out, file, slice->runs, FALSE);
    for (guint i = 0; i < slice->kept->len; i++)
        write_events(self->out, file, PROF_WIRE_KEPT, slice->kept->pdata[i]);
    g_ptr_array_set_size(self->lanes, (int)slice->lanes->len);
    uint64_t done = 0;
    for (guint i = 0; i < slice->lanes->len; i++) {
        const ProfLaneSlice *lane = &g_array_index(slice->lanes, ProfLaneSlice, i);
        write_lane(self->out, file, lane, (GBytes **)&self->lanes->pdata[i]);
        write_gaps(self->out, file, lane);
        write_waits(self->out, file, lane);
        for (guint j = 0; j < lane->blocks->len && prof_job_report(job, done, slice->event_count);
             j++) {
            write_events(self->out, file, PROF_WIRE_EVENTS, lane->blocks->pdata[j]);
            done += ((ProfEventBlock *)lane->blocks->pdata[j])->count;
        }
    }
    /* After the waits, so that input that is cut short does not claim to have them all. */
    write_wait_coverage(self->out, file, slice->runs, TRUE);
    prof_pack_begin_chunk(self->out, PROF_WIRE_DONE);
    send_chunk(self->out, file);
}

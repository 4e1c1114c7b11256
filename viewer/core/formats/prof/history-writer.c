#include "core/formats/prof/history-writer.h"

#include "core/codec/packing.h"

struct ProfHistoryWriter {
    GString *out;
    guint series_count;
    GPtrArray *lanes; /* GBytes: each one's last chunk */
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
        const ProfMoment moments[] = {run->start, run->first_seen, run->reset_at, run->now};
        for (size_t j = 0; j < G_N_ELEMENTS(moments); j++)
            prof_pack_signed(out, moments[j]);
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
        prof_pack(self->out, series->kind);
        prof_pack(self->out, series->parent ? series->parent->number + 1 : 0);
        prof_pack_text(self->out, series->name);
    }
    send_chunk(self->out, file);
}

static void write_lane(GString *out, FILE *file, const ProfLaneExcerpt *lane, GBytes **last)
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

static void write_gaps(GString *out, FILE *file, const ProfLaneExcerpt *lane)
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

static void pack_event(GString *out, const ProfChunk *chunk, const ProfRowEvent *event)
{
    if (chunk->row->kind == PROF_ROW_COUNTER) {
        guint64 bits = GUINT64_TO_LE((guint64)event->ns);
        g_string_append_len(out, (const char *)&bits, sizeof bits);
        return;
    }
    if (chunk->row->kind == PROF_ROW_COMMANDS) {
        ProfCommandExtra command = prof_chunk_command(chunk, event);
        prof_pack(out, (uint64_t)event->ns);
        prof_pack(out, (uint64_t)command.queue_wait);
        prof_pack(out, command.enqueued_in);
        return;
    }
    const char *note = prof_chunk_note(chunk, event);
    prof_pack(out, (uint64_t)event->ns << 1 | (note != NULL));
    if (note) {
        prof_pack(out, strlen(note));
        g_string_append(out, note);
    }
}

static void write_events(GString *out, FILE *file, ProfWireType type, const ProfChunk *chunk)
{
    prof_pack_begin_chunk(out, type);
    prof_pack(out, chunk->row->lane->root);
    prof_pack(out, chunk->row->group);
    prof_pack(out, chunk->row->level);
    ProfMoment last = 0;
    for (const ProfRowEvent *event = chunk->events; event < chunk->events + chunk->count; event++) {
        prof_pack(out, event->series);
        prof_pack_signed(out, event->end - last);
        last = event->end;
        pack_event(out, chunk, event);
    }
    send_chunk(out, file);
}

void prof_history_write(ProfHistoryWriter *self, FILE *file, const ProfExcerpt *excerpt,
                        ProfJob *job)
{
    write_clocks(self->out, file, excerpt->runs);
    write_series(self, file, excerpt->series);
    for (guint i = 0; i < excerpt->kept->len; i++)
        write_events(self->out, file, PROF_WIRE_KEPT, excerpt->kept->pdata[i]);
    g_ptr_array_set_size(self->lanes, (int)excerpt->lanes->len);
    uint64_t done = 0;
    for (guint i = 0; i < excerpt->lanes->len; i++) {
        const ProfLaneExcerpt *lane = &g_array_index(excerpt->lanes, ProfLaneExcerpt, i);
        write_lane(self->out, file, lane, (GBytes **)&self->lanes->pdata[i]);
        write_gaps(self->out, file, lane);
        for (guint j = 0; j < lane->chunks->len && prof_job_report(job, done, excerpt->event_count);
             j++) {
            write_events(self->out, file, PROF_WIRE_EVENTS, lane->chunks->pdata[j]);
            done += ((ProfChunk *)lane->chunks->pdata[j])->count;
        }
    }
    prof_pack_begin_chunk(self->out, PROF_WIRE_DONE);
    send_chunk(self->out, file);
}

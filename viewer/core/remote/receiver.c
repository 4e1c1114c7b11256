#include "core/remote/receiver.h"

#include "core/base/out-of-memory.h"
#include "core/discovery/programs.h"
#include "core/formats/prof/history-reader.h"
#include "core/formats/prof/snapshot-format.h"
#include "core/remote/inbox.h"

#define MAX_PROGRAMS 2000
#define MAX_PROBLEM_LENGTH 1000

/* The views keep data for each path that they have ever shown, so the paths are limited too. */
#define BYTES_PER_PATH 256
#define MAX_PATH_BYTES ((size_t)512 << 20)

struct ProfReceiver {
    char id[sizeof((ProfRun *)0)->id];
    ProfSnapshotFunc on_snapshot;
    gpointer user_data;
    ProfOriginMap *origins;
    ProfHistoryReader *events;
    GString *update; /* buffered until complete, so that a lost link applies no half update */
    GString *places; /* the last PLCS chunk: how far each ring has been received */
    ProfTimedSnapshot *timed;
    gboolean has_too_many_paths;
    gboolean is_over;
};

ProfReceiver *prof_receiver_new(const ProfRun *run, ProfHistory *history,
                                ProfSnapshotFunc on_snapshot, gpointer user_data)
{
    ProfReceiver *self = g_new(ProfReceiver, 1);
    *self = (ProfReceiver){.on_snapshot = on_snapshot,
                           .user_data = user_data,
                           .origins = prof_origin_map_new(),
                           .update = g_string_new(NULL),
                           .places = g_string_new(NULL)};
    g_strlcpy(self->id, run->id, sizeof self->id);
    self->events = prof_history_reader_new(history, self->origins, 0);
    prof_history_reader_add_run(self->events, run, 0);
    return self;
}

void prof_receiver_free(ProfReceiver *self)
{
    prof_history_reader_free(self->events);
    prof_origin_map_free(self->origins);
    g_string_free(self->update, TRUE);
    g_string_free(self->places, TRUE);
    g_clear_pointer(&self->timed, prof_timed_snapshot_unref);
    g_free(self);
}

void prof_receiver_pack_request(ProfReceiver *self, GString *requests, guint channel)
{
    if (self->is_over)
        return;
    g_string_truncate(self->update, 0);
    prof_history_reader_resume(self->events);
    size_t chunk = prof_pack_begin_chunk(requests, PROF_WIRE_ATTACH);
    prof_pack(requests, channel);
    prof_pack_text(requests, self->id);
    g_string_append_len(requests, self->places->str, (gssize)self->places->len);
    prof_pack_end_chunk(requests, chunk);
}

static void apply_chunk(ProfReceiver *self, ProfWireChunk *chunk, ProfSnapshot **snapshot)
{
    ProfUnpacker *in = &chunk->body;
    prof_history_read(self->events, chunk);
    if (chunk->type == PROF_WIRE_PLACES &&
        prof_unpack_require(in, in->end - in->at <= PROF_MAX_PLACES_BYTES))
        g_string_append_len(g_string_truncate(self->places, 0), (const char *)in->at,
                            in->end - in->at);
    if (chunk->type != PROF_WIRE_SNAPSHOT ||
        !prof_unpack_require(in, !*snapshot && !self->has_too_many_paths))
        return;
    const ProfSnapshot *before = self->timed ? self->timed->snapshot : NULL;
    *snapshot = prof_unpack_snapshot(in, before, self->origins);
    /* A snapshot that is refused has added to the shared path table too. */
    const ProfSnapshot *newest = *snapshot ? *snapshot : before;
    self->has_too_many_paths =
        newest && prof_path_table_measure(newest->tracks->paths, BYTES_PER_PATH) > MAX_PATH_BYTES;
    prof_unpack_require(in, *snapshot && !(*snapshot)->runs->next && !self->has_too_many_paths);
}

static gboolean apply_update(ProfReceiver *self)
{
    g_autoptr(ProfSnapshot) snapshot = NULL;
    const guint8 *bytes = (const guint8 *)self->update->str;
    ProfWireChunk chunk = {0};
    for (ProfUnpacker in = {bytes, bytes + self->update->len, FALSE};
         !chunk.body.is_broken && prof_unpack_chunk(&in, &chunk);)
        apply_chunk(self, &chunk, &snapshot);
    g_string_truncate(self->update, 0);
    if (chunk.body.is_broken || !snapshot)
        return FALSE;
    g_autoptr(ProfTimedSnapshot) previous = self->timed;
    self->is_over = !prof_snapshot_has_running_run(snapshot);
    self->timed =
        prof_timed_snapshot_new_whole(g_steal_pointer(&snapshot), self->is_over, previous);
    self->on_snapshot(self->timed, self->user_data);
    return TRUE;
}

void prof_receiver_read(ProfReceiver *self, ProfWireChunk *chunk)
{
    ProfUnpacker *in = &chunk->body;
    if (self->is_over || chunk->type == PROF_WIRE_BEAT)
        return;
    if (chunk->type == PROF_WIRE_GONE) {
        self->is_over = TRUE;
        self->on_snapshot(NULL, self->user_data);
    } else if (prof_unpack_require(in, self->update->len + (size_t)(in->end - in->at) <=
                                           PROF_MAX_CHUNK_BYTES)) {
        size_t begun = prof_pack_begin_chunk(self->update, chunk->type);
        prof_pack_end_chunk(
            g_string_append_len(self->update, (const char *)in->at, in->end - in->at), begun);
        prof_unpack_require(in, chunk->type != PROF_WIRE_DONE || apply_update(self));
    }
}

GPtrArray *prof_unpack_programs(ProfUnpacker *in)
{
    GPtrArray *programs = g_ptr_array_new_with_free_func(prof_program_free);
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    while (prof_unpack_has_more(in) && programs->len < MAX_PROGRAMS) {
        const char *problem = prof_unpack_optional_text(in);
        ProfRun *run = prof_unpack_run(in, NULL);
        ProfProgram program = {
            .path = problem ? g_strdup_printf("%u", programs->len) : g_strdup(run->id),
            .run = *run,
            .problem = problem
                           ? g_utf8_substring(problem, 0,
                                              MIN(g_utf8_strlen(problem, -1), MAX_PROBLEM_LENGTH))
                           : NULL};
        program.run.losses = NULL;
        program.run.loss_count = 0;
        prof_run_free(run);
        ProfProgram *listed = g_memdup2(&program, sizeof program);
        /* A copy of a segment has the same id. */
        if (g_hash_table_contains(paths, listed->path)) {
            prof_program_free(listed);
            continue;
        }
        g_hash_table_add(paths, listed->path);
        g_ptr_array_add(programs, listed);
    }
    return programs;
}

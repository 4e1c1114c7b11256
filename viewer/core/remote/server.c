#include "core/remote/server.h"

#include "core/base/input-errors.h"
#include "core/discovery/programs.h"
#include "core/formats/prof/history-writer.h"
#include "core/formats/prof/snapshot-format.h"
#include "core/live/run-set.h"
#include "core/remote/inbox.h"

#include <poll.h>
#include <unistd.h>

#define BUSY_PERIOD_US 200000
#define QUIET_PERIOD_US 1000000
#define MAX_REQUEST_BYTES (2 * PROF_MAX_PLACES_BYTES)
#define MAX_CHANNELS 256

/* The limit on events that wait for a slow link, so that totals do not queue behind old events. */
#define BUFFER_BYTES ((size_t)8 << 20)

typedef struct {
    uint64_t number;
    ProfRunSet *run;
    ProfHistory *history;
    ProfHistoryWriter *writer;
    GHashTable *places; /* how far each ring has been sent: ProfRingPlace, by root node */
    ProfSnapshot *sent;
    gint64 sent_at;
} Channel;

typedef struct {
    FILE *out;
    GString *pending;
    GPtrArray *channels;
    GPtrArray *listed; /* (nullable) ProfProgram, as last sent */
    gint64 listed_at;
} Server;

static void channel_free(gpointer data)
{
    Channel *channel = data;
    prof_run_set_free(channel->run);
    prof_history_writer_free(channel->writer);
    prof_history_free(channel->history);
    g_hash_table_unref(channel->places);
    prof_snapshot_free(channel->sent);
    g_free(channel);
}

static void send_pending(Server *self)
{
    fwrite(self->pending->str, 1, self->pending->len, self->out);
    g_string_truncate(self->pending, 0);
}

/* Packs how far each ring has been sent. The viewer hands this back when it reconnects, so that no
 * event comes twice. A lane that is left out is read again from its ring's start. */
static void pack_places(GString *out, GHashTable *places, const ProfHistorySlice *slice)
{
    for (guint i = 0; i < slice->lanes->len; i++) {
        const ProfLaneSlice *lane = &g_array_index(slice->lanes, ProfLaneSlice, i);
        const ProfSeries *root = slice->series->pdata[lane->lane->root];
        if (lane->ring.tail > 0)
            g_hash_table_insert(places, GUINT_TO_POINTER(root->origin.node),
                                g_memdup2(&lane->ring, sizeof lane->ring));
    }
    const size_t max_entry_bytes = 40;
    size_t chunk = prof_pack_begin_chunk(out, PROF_WIRE_PLACES);
    GHashTableIter iter;
    gpointer root;
    const ProfRingPlace *place;
    for (g_hash_table_iter_init(&iter, places);
         out->len - chunk + max_entry_bytes <= PROF_MAX_PLACES_BYTES &&
         g_hash_table_iter_next(&iter, &root, (gpointer *)&place);) {
        prof_pack(out, GPOINTER_TO_UINT(root));
        prof_pack(out, place->tail);
        prof_pack(out, place->delivered);
        prof_pack(out, place->missed);
    }
    prof_pack_end_chunk(out, chunk);
}

static GHashTable *unpack_places(ProfUnpacker in)
{
    GHashTable *places = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    while (prof_unpack_has_more(&in)) {
        gpointer root = GUINT_TO_POINTER(prof_unpack(&in, UINT32_MAX));
        ProfRingPlace place = {.tail = prof_unpack(&in, UINT64_MAX)};
        place.delivered = prof_unpack(&in, UINT64_MAX);
        place.missed = prof_unpack(&in, UINT64_MAX);
        g_hash_table_insert(places, root, g_memdup2(&place, sizeof place));
    }
    return places;
}

static Channel *open_channel(uint64_t number, const char *path, ProfUnpacker *places)
{
    Channel *channel = g_new(Channel, 1);
    *channel = (Channel){.number = number,
                         .history = prof_history_new_buffer(BUFFER_BYTES),
                         .writer = prof_history_writer_new()};
    channel->history->resume_places = unpack_places(*places);
    channel->places = unpack_places(*places);
    channel->run =
        prof_run_set_new((ProfRunSetOptions){.reads_totals = TRUE, .history = channel->history});
    if (!prof_run_set_open(channel->run, path, NULL))
        g_clear_pointer(&channel, channel_free);
    return channel;
}

/* Finds the run by its id, so that no request can name a file. */
static void attach(Server *self, uint64_t number, ProfUnpacker *request)
{
    const char *id = prof_unpack_text(request);
    g_autoptr(GPtrArray) programs = prof_programs_list();
    Channel *channel = NULL;
    for (guint i = 0; !channel && self->channels->len < MAX_CHANNELS && i < programs->len; i++) {
        const ProfProgram *program = programs->pdata[i];
        if (!program->problem && g_str_equal(program->run.id, id))
            channel = open_channel(number, program->path, request);
    }
    if (channel)
        g_ptr_array_add(self->channels, channel);
    else
        prof_pack_number_chunk(self->pending, PROF_WIRE_GONE, number);
}

static void handle_request(Server *self, ProfWireChunk *request)
{
    if (request->type != PROF_WIRE_ATTACH && request->type != PROF_WIRE_DETACH)
        return;
    uint64_t number = prof_unpack(&request->body, UINT64_MAX);
    for (guint i = self->channels->len; i-- > 0;)
        if (((Channel *)self->channels->pdata[i])->number == number)
            g_ptr_array_remove_index(self->channels, i);
    if (request->type == PROF_WIRE_ATTACH)
        attach(self, number, &request->body);
}

/* Returns whether the run goes on. */
static gboolean send_changes(Server *self, Channel *channel, gint64 now)
{
    gboolean is_running = prof_run_set_poll(channel->run).state == PROF_RUN_RUNNING;
    if (!is_running)
        prof_run_set_finish_draining(channel->run);
    g_autoptr(ProfHistorySlice) slice = prof_history_slice_steal(channel->history);
    if (is_running && channel->sent && slice->event_count == 0 && !slice->has_waits &&
        now - channel->sent_at < QUIET_PERIOD_US)
        return TRUE;
    ProfSnapshot *snapshot = prof_run_set_read(channel->run, channel->sent);
    /* The run may have ended since the poll. Report that next time, with its last events. */
    if (is_running)
        snapshot->runs->state = PROF_RUN_RUNNING;
    prof_pack_number_chunk(self->pending, PROF_WIRE_CHANNEL, channel->number);
    prof_pack_snapshot(self->pending, snapshot, channel->sent);
    if (slice->event_count > 0)
        pack_places(self->pending, channel->places, slice);
    send_pending(self);
    prof_history_write(channel->writer, self->out, slice, NULL);
    prof_snapshot_free(channel->sent);
    channel->sent = snapshot;
    channel->sent_at = now;
    return is_running;
}

static gboolean is_same_list(const GPtrArray *list, const GPtrArray *old)
{
    gboolean is_same = old && old->len == list->len;
    for (guint i = 0; is_same && i < list->len; i++) {
        const ProfRun *a = &((ProfProgram *)list->pdata[i])->run,
                      *b = &((ProfProgram *)old->pdata[i])->run;
        is_same =
            g_str_equal(a->id, b->id) && a->state == b->state && a->generation == b->generation;
    }
    return is_same;
}

static void send_list_if_changed(Server *self)
{
    g_autoptr(GPtrArray) old = self->listed;
    self->listed = prof_programs_list();
    if (is_same_list(self->listed, old))
        return;
    size_t chunk = prof_pack_begin_chunk(self->pending, PROF_WIRE_PROGRAMS);
    for (guint i = 0; i < self->listed->len; i++) {
        const ProfProgram *program = self->listed->pdata[i];
        prof_pack_text(self->pending, program->problem);
        prof_pack_run(self->pending, &program->run, NULL);
    }
    prof_pack_end_chunk(self->pending, chunk);
}

/* Returns how long to wait before the next update, in ms. */
static int send_updates(Server *self)
{
    gint64 start = g_get_monotonic_time();
    if (!self->listed || start - self->listed_at >= QUIET_PERIOD_US) {
        send_list_if_changed(self);
        self->listed_at = start;
    }
    for (guint i = self->channels->len; i-- > 0;)
        if (!send_changes(self, self->channels->pdata[i], start))
            g_ptr_array_remove_index(self->channels, i);
    prof_pack_beat(self->pending);
    send_pending(self);
    fflush(self->out);
    /* A large profile gets about a quarter of a core, but the viewer must not time out. */
    gint64 period = self->channels->len > 0 ? BUSY_PERIOD_US : QUIET_PERIOD_US;
    return (int)(CLAMP(3 * (g_get_monotonic_time() - start), period, (gint64)3 * QUIET_PERIOD_US) /
                 1000);
}

static gboolean serve(Server *self, int input, GError **error)
{
    g_auto(ProfInbox) inbox = {0};
    for (int timeout_ms = -1; !ferror(self->out);
         timeout_ms = inbox.has_started ? send_updates(self) : -1) {
        if (poll(&(struct pollfd){.fd = input, .events = POLLIN}, 1, timeout_ms) <= 0)
            continue;
        char bytes[4096];
        ssize_t length = read(input, bytes, sizeof bytes);
        if (length <= 0)
            return inbox.has_started ||
                   prof_set_invalid_data(
                       error,
                       "Nothing came on stdin. The command for --via must pass it on, as docker "
                       "exec and kubectl exec do with -i");
        prof_inbox_add(&inbox, bytes, (size_t)length);
        GError *inbox_error = NULL;
        for (ProfWireChunk request;
             prof_inbox_pop_chunk(&inbox, MAX_REQUEST_BYTES, &request, &inbox_error);)
            handle_request(self, &request);
        if (inbox_error) {
            g_propagate_prefixed_error(error, inbox_error, "Cannot serve this viewer: ");
            return FALSE;
        }
    }
    clearerr(self->out);
    return TRUE;
}

gboolean prof_server_run(int input, FILE *out, GError **error)
{
    g_autoptr(GString) pending = g_string_new(NULL);
    g_autoptr(GPtrArray) channels = g_ptr_array_new_with_free_func(channel_free);
    Server self = {.out = out, .pending = pending, .channels = channels};
    prof_pack_start(pending, PROF_WIRE_VERSION);
    gboolean ok = serve(&self, input, error);
    g_clear_pointer(&self.listed, g_ptr_array_unref);
    return ok;
}

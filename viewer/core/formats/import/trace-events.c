#include "core/formats/import/trace-events.h"

#include "base/hash.h"
#include "core/base/display-format.h"
#include "core/base/input-errors.h"
#include "core/formats/import/event-pairs.h"
#include "core/formats/import/imported.h"
#include "core/formats/import/trace-writers.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_TRACKS 100000
#define MAX_TIME 4e18 /* ns, which is past the year 2090 */
#define MAX_ID_LENGTH 200
#define EVENTS_IN_MEMORY (1 << 16) /* few enough to be sorted in a processor's cache */

typedef struct {
    ProfTraceEvents *all;
    GHashTable *processes, *tracks, *names; /* by their texts; the last has numbers */
    size_t name_bytes;
    ProfImportedTrack *last_track;
    ProfEventSorter *edges; /* begins and ends */
    uint32_t order;
    uint64_t invalid, samples, missed, unended;
} Reader;

#define TEXT(field) (fields->texts[PROF_FIELD_##field]->str)

static inline gboolean is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* A trace's times are in µs. By digits, since a double cannot hold the ns of a date. */
static gboolean parse_time(const char *text, int64_t *ns)
{
    const char *at = text;
    uint64_t sum = 0;
    for (; is_digit(*at) && at - text < 16; at++)
        sum = 10 * sum + (uint64_t)(*at - '0');
    if (at > text && (!*at || *at == '.')) {
        at += *at == '.';
        for (int place = 0; place < 3; place++)
            sum = 10 * sum + (is_digit(*at) ? (uint64_t)(*at++ - '0') : 0);
        sum += is_digit(*at) && *at >= '5';
        while (is_digit(*at))
            at++;
        if (!*at && sum < (uint64_t)MAX_TIME) {
            *ns = (int64_t)sum;
            return TRUE;
        }
    }
    char *end;
    double number = g_ascii_strtod(text, &end) * 1000;
    gboolean is_valid = end > text && !*end && fabs(number) < MAX_TIME;
    *ns = is_valid ? llround(number) : 0;
    return is_valid;
}

static gboolean obtain_name(Reader *self, const char *text, uint32_t *number, GError **error)
{
    gpointer known;
    char buffer[PROF_TEXT_SIZE];
    if (g_hash_table_lookup_extended(self->names, text, NULL, &known) ||
        g_hash_table_lookup_extended(
            self->names, text = prof_imported_name(text, strlen(text), buffer), NULL, &known)) {
        *number = GPOINTER_TO_UINT(known);
        return TRUE;
    }
    char *name = g_strdup(text);
    *number = self->all->names->len;
    g_ptr_array_add(self->all->names, name);
    g_hash_table_insert(self->names, name, GUINT_TO_POINTER(*number));
    return (*number < PROF_MAX_PATHS &&
            (self->name_bytes += strlen(name)) < PROF_MAX_SERIES_TEXT_MIB << 20) ||
           prof_set_invalid_data(error, _("it has more than %d names, or %d MiB of them"),
                                 PROF_MAX_PATHS, PROF_MAX_SERIES_TEXT_MIB);
}

static ProfImportedProcess *obtain_process(Reader *self, const char *pid)
{
    ProfImportedProcess *process = g_hash_table_lookup(self->processes, pid);
    if (!process) {
        process =
            g_memdup2(&(ProfImportedProcess){.pid = g_strdup(pid), .tracks = g_ptr_array_new()},
                      sizeof *process);
        g_ptr_array_add(self->all->processes, process);
        g_hash_table_insert(self->processes, process->pid, process);
    }
    return process;
}

static ProfImportedTrack *obtain_track(Reader *self, const char *pid, const char *tid,
                                       GError **error)
{
    ProfImportedTrack *track = self->last_track;
    if (track && g_str_equal(track->tid, tid) && g_str_equal(track->process->pid, pid))
        return track;
    char key[2 * MAX_ID_LENGTH + 2];
    size_t pid_length = strnlen(pid, MAX_ID_LENGTH), tid_length = strnlen(tid, MAX_ID_LENGTH);
    char *second = mempcpy(mempcpy(key, pid, pid_length), (char[]){'\n'}, 1);
    *(char *)mempcpy(second, tid, tid_length) = '\0';
    if ((track = g_hash_table_lookup(self->tracks, key)))
        return self->last_track = track;
    if (self->all->tracks->len == MAX_TRACKS) {
        prof_set_invalid_data(error, _("it has more than %d threads"), MAX_TRACKS);
        return NULL;
    }
    g_autofree char *own_pid = g_strndup(pid, pid_length);
    track = g_new(ProfImportedTrack, 1);
    *track = (ProfImportedTrack){.process = obtain_process(self, own_pid),
                                 .number = self->all->tracks->len,
                                 .tid = g_strdup(second),
                                 .last_call = PROF_NO_INTERVAL};
    g_ptr_array_add(self->all->tracks, track);
    g_ptr_array_add(track->process->tracks, track);
    g_hash_table_insert(self->tracks, g_strdup(key), track);
    return self->last_track = track;
}

static gboolean add_metadata(Reader *self, const ProfTraceFields *fields, GError **error)
{
    gboolean is_of_thread = g_str_equal(TEXT(NAME), "thread_name");
    gboolean is_label = g_str_equal(TEXT(NAME), "process_labels");
    if (!*TEXT(ARGUMENT_NAME) ||
        !(is_of_thread || is_label || g_str_equal(TEXT(NAME), "process_name")))
        return TRUE;
    uint32_t name;
    ProfImportedTrack *track = obtain_track(self, TEXT(PID), TEXT(TID), error);
    if (!track || !obtain_name(self, TEXT(ARGUMENT_NAME), &name, error))
        return FALSE;
    *(is_of_thread ? &track->name
      : is_label   ? &track->process->label
                   : &track->process->name) = self->all->names->pdata[name];
    track->is_queue |= is_of_thread && prof_trace_is_queue(track->name);
    return TRUE;
}

#define FOR_EACH_ARGUMENT(key, number, fields)                      \
    for (const char *(key) = (fields)->numbers->str, *(number);     \
         (key) < (fields)->numbers->str + (fields)->numbers->len && \
         ((number) = strchr(key, '\0') + 1);                        \
         (key) = strchr(number, '\0') + 1)

static double find_number(const ProfTraceFields *fields, const char *wanted)
{
    FOR_EACH_ARGUMENT (key, number, fields)
        if (g_str_equal(key, wanted))
            return g_ascii_strtod(number, NULL);
    return NAN;
}

static gboolean add_to_all(ProfTraceEvents *self, const ProfTraceEvent *event, GError **error)
{
    ProfImportedTrack *track = self->tracks->pdata[event->track];
    *(prof_kind_is_command(event->kind) ? &track->has_commands : &track->has_zones) = TRUE;
    self->count++;
    self->extent.from = MIN(self->extent.from, event->at);
    self->extent.to =
        MAX(self->extent.to, event->at + (event->type == PROF_EVENT_CALL ? event->ns : 0));
    return prof_event_sorter_add(self->events, event, error);
}

static gboolean add_values(Reader *self, const ProfTraceFields *fields, ProfTraceEvent *event,
                           GError **error)
{
    event->type = PROF_EVENT_VALUE;
    event->kind = PROF_KIND_COUNTER;
    FOR_EACH_ARGUMENT (key, number, fields) {
        char *end;
        event->value = g_ascii_strtod(number, &end);
        if (*end || end == number || !isfinite(event->value))
            continue;
        g_autoptr(GString) name = g_string_new(TEXT(NAME));
        if (*TEXT(ID))
            g_string_append_printf(name, " %s", TEXT(ID));
        if (*key && !g_str_equal(key, "value") && !g_str_equal(key, TEXT(NAME)))
            g_string_append_printf(name, ": %s", key);
        if (!obtain_name(self, name->str, &event->name, error) ||
            !add_to_all(self->all, event, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_call(Reader *self, const ProfTraceFields *fields, ProfTraceEvent *event,
                         GError **error)
{
    ProfImportedTrack *track = self->all->tracks->pdata[event->track];
    ProfInterval call = {event->at, event->at + event->ns};
    /* Of two calls with the same times, only the writer's habit says which is the outer. */
    track->lists_inner_first |= call.from < track->last_call.from &&
                                call.to >= track->last_call.to &&
                                track->last_call.from <= track->last_call.to;
    track->last_call = call;
    event->order = track->lists_inner_first ? ~event->order : event->order;
    event->kind = track->is_queue ? prof_trace_kind_in_queue(TEXT(NAME))
                                  : prof_trace_kind_of(TEXT(CATEGORY), PROF_KIND_ZONE);
    event->type =
        fields->is_open && event->kind == PROF_KIND_ZONE ? PROF_EVENT_OPEN_CALL : PROF_EVENT_CALL;
    self->all->extent.to = MAX(self->all->extent.to, call.to);
    /* clang repeats each name's sum as a call on a thread of its own. */
    if (fields->numbers->len > 0 && !isnan(find_number(fields, "avg ms"))) {
        if (!(track = obtain_track(self, TEXT(PID), "totals", error)))
            return FALSE;
        event->track = track->number;
        event->kind = PROF_KIND_SPAN;
    }
    return add_to_all(self->all, event, error);
}

static uint64_t pair_of(const ProfTraceFields *fields)
{
    gboolean is_global = *TEXT(GLOBAL_ID) != '\0';
    const char *parts[] = {TEXT(CATEGORY), TEXT(SCOPE), is_global ? TEXT(GLOBAL_ID) : TEXT(ID),
                           is_global ? "" : TEXT(PID)};
    uint64_t hash = PROF_HASH_START;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        hash = prof_hash_bytes(hash, parts[i], strlen(parts[i]) + 1);
    return hash;
}

static gboolean add_event(const ProfTraceFields *fields, gpointer data, GError **error)
{
    Reader *self = data;
    char phase = *TEXT(PHASE);
    if (phase == 'M')
        return add_metadata(self, fields, error);
    self->samples += phase == 'P';
    if (phase == 'i' && g_str_equal(TEXT(CATEGORY), "gap"))
        self->missed += (uint64_t)fmin(fmax(find_number(fields, "count"), 0), G_MAXUINT32);
    if ((phase != 'X' && (!phase || !strchr("BEbeSFCiIRn", phase))) ||
        prof_trace_is_decoration(fields))
        return TRUE;
    ProfTraceEvent event = {.order = self->order++};
    if (!parse_time(TEXT(TIME), &event.at) || (phase == 'X' && *TEXT(DURATION) &&
                                               (!parse_time(TEXT(DURATION), &event.ns) ||
                                                event.ns < 0 || event.ns >= PROF_MAX_TIMESTAMP))) {
        self->invalid++;
        return TRUE;
    }
    const ProfImportedTrack *track = obtain_track(self, TEXT(PID), TEXT(TID), error);
    if (!track || !obtain_name(self, prof_trace_plain_name(TEXT(NAME)), &event.name, error))
        return FALSE;
    event.track = track->number;
    if (phase == 'X' && *TEXT(DURATION))
        return add_call(self, fields, &event, error);
    if (phase == 'C')
        return add_values(self, fields, &event, error);
    event.kind = PROF_KIND_SPAN;
    if (strchr("iIRn", phase))
        return add_to_all(self->all, &event, error);
    gboolean nests = phase == 'B' || phase == 'E' || phase == 'X';
    event.type = strchr("BbSX", phase) ? PROF_EVENT_BEGIN : PROF_EVENT_END;
    event.kind = prof_trace_kind_of(TEXT(CATEGORY), nests ? PROF_KIND_ZONE : PROF_KIND_SPAN);
    /* Chrome leaves out the duration of a call that has not ended. No end will match it. */
    event.pair = phase == 'X' ? UINT64_MAX : nests ? track->number : pair_of(fields);
    self->all->extent.to = MAX(self->all->extent.to, event.at);
    return prof_event_sorter_add(self->edges, &event, error);
}

static gboolean add_paired(const ProfTraceEvent *event, gpointer data, GError **error)
{
    Reader *self = data;
    if (event->type == PROF_EVENT_END)
        ((ProfImportedTrack *)self->all->tracks->pdata[event->track])->process->stray_ends++;
    else if (event->type == PROF_EVENT_BEGIN)
        self->unended++;
    else
        return add_to_all(self->all, event, error);
    return TRUE;
}

static void process_free(gpointer process)
{
    g_free(((ProfImportedProcess *)process)->pid);
    g_ptr_array_unref(((ProfImportedProcess *)process)->tracks);
    g_free(process);
}

static void track_free(gpointer track)
{
    g_free(((ProfImportedTrack *)track)->tid);
    g_free(track);
}

gboolean prof_trace_events_read(ProfTraceEvents *all, ProfInputFile *file, GPtrArray *notices,
                                GError **error)
{
    *all = (ProfTraceEvents){.processes = g_ptr_array_new_with_free_func(process_free),
                             .tracks = g_ptr_array_new_with_free_func(track_free),
                             .names = g_ptr_array_new_with_free_func(g_free),
                             .events = prof_event_sorter_new(EVENTS_IN_MEMORY),
                             .extent = PROF_NO_INTERVAL};
    g_autoptr(GHashTable) processes = g_hash_table_new(g_str_hash, g_str_equal),
                          tracks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(ProfEventSorter) edges = prof_event_sorter_new(EVENTS_IN_MEMORY);
    Reader self = {
        .all = all, .processes = processes, .tracks = tracks, .names = names, .edges = edges};
    if (!prof_trace_parse(file, add_event, &self, notices, error) ||
        !prof_pair_events(edges, all->extent.to, add_paired, &self, error))
        return FALSE;
    const struct {
        uint64_t count;
        const char *what;
    } left_out[] = {
        {self.invalid, _("events with no valid time or duration are left out")},
        {self.samples, _("events with samples are left out")},
        {self.unended, _("async events that never end are left out")},
        {self.missed, _("events were missed when it was recorded, and are not in its figures")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(left_out); i++)
        if (left_out[i].count > 0)
            g_ptr_array_add(notices, g_strdup_printf("%s (%s)", left_out[i].what,
                                                     prof_format_count(left_out[i].count).text));
    if (all->count == 0)
        return prof_set_invalid_data(error, _("it has no trace event with a time"));
    return (__int128)all->extent.to - all->extent.from < PROF_MAX_TIMESTAMP ||
           prof_set_invalid_data(error, _("its events lie more than 36 years apart"));
}

void prof_trace_events_clear(ProfTraceEvents *self)
{
    g_ptr_array_unref(self->processes);
    g_ptr_array_unref(self->tracks);
    g_ptr_array_unref(self->names);
    prof_event_sorter_free(self->events);
}

#include "core/formats/import/trace-parser.h"

#include "core/base/display-format.h"
#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"

#include <glib/gi18n.h>
#include <yajl/yajl_parse.h>

#define MAX_NESTING 200
#define MAX_TOKEN_MIB 16 /* the parser scans a token again with each piece */
#define MAX_NUMBERS_BYTES 65536

/* What the next value is, besides one of ProfTraceField. */
enum {
    UNUSED = PROF_FIELD_COUNT,
    EVENTS,
    ARGUMENTS,
    ARGUMENT,
    OPEN_MARK,
    IDS,
};

typedef struct {
    ProfTraceFields fields;
    ProfTraceFieldsFunc take;
    gpointer data;
    GError **error;
    int depth;
    int event_depth;  /* inside an event; 0 outside the array of events */
    int next, member; /* the second is the event's member that is being read */
    size_t key_at;    /* in `numbers` */
    gboolean has_events, has_token;
    const char *other_format; /* (nullable) */
} Parser;

#define IS(word) (length == sizeof(word) - 1 && memcmp(key, word, sizeof(word) - 1) == 0)

static int field_named(const unsigned char *key, size_t length)
{
    return IS("ph")      ? PROF_FIELD_PHASE
           : IS("name")  ? PROF_FIELD_NAME
           : IS("cat")   ? PROF_FIELD_CATEGORY
           : IS("pid")   ? PROF_FIELD_PID
           : IS("tid")   ? PROF_FIELD_TID
           : IS("ts")    ? PROF_FIELD_TIME
           : IS("dur")   ? PROF_FIELD_DURATION
           : IS("args")  ? ARGUMENTS
           : IS("id")    ? PROF_FIELD_ID
           : IS("id2")   ? IDS
           : IS("scope") ? PROF_FIELD_SCOPE
                         : UNUSED;
}

static int begin_argument(Parser *self, const unsigned char *key, size_t length)
{
    GString *numbers = self->fields.numbers;
    const char *phase = self->fields.texts[PROF_FIELD_PHASE]->str;
    if (*phase != 'C' && (IS("name") || IS("labels")))
        return PROF_FIELD_ARGUMENT_NAME;
    if (*phase != 'C' && IS("open"))
        return OPEN_MARK;
    /* Most events have said by now that they need none. */
    if ((*phase && *phase != 'C' && *phase != 'i' && !IS("avg ms")) ||
        self->key_at + length > MAX_NUMBERS_BYTES || memchr(key, '\0', length))
        return UNUSED;
    g_string_truncate(numbers, self->key_at);
    g_string_append_c(g_string_append_len(numbers, (const char *)key, (gssize)length), '\0');
    return ARGUMENT;
}

static int on_key(void *data, const unsigned char *key, size_t length)
{
    Parser *self = data;
    gboolean is_in_member = self->event_depth > 0 && self->depth == self->event_depth + 1;
    self->has_token = TRUE;
    self->next = UNUSED;
    if (self->depth == self->event_depth)
        self->next = self->member = field_named(key, length);
    else if (is_in_member && self->member == ARGUMENTS)
        self->next = begin_argument(self, key, length);
    else if (is_in_member && self->member == IDS)
        self->next = IS("global") ? PROF_FIELD_GLOBAL_ID : PROF_FIELD_ID;
    else if (self->depth == 1 && IS("traceEvents"))
        self->next = EVENTS;
    else if (self->depth == 1 && (IS("shared") || IS("nodes") || IS("libs")))
        self->other_format = IS("shared") ? "speedscope" : IS("nodes") ? "V8" : "Firefox";
    return TRUE;
}

/* Numbers may come as strings, and the other way round. */
static int on_number(void *data, const char *text, size_t length)
{
    Parser *self = data;
    if (self->next < PROF_FIELD_COUNT) {
        GString *field = self->fields.texts[self->next];
        if (length < field->allocated_len)
            field->str[field->len = length] = '\0';
        else
            g_string_set_size(field, length);
        memcpy(field->str, text, length);
    } else if (self->next == ARGUMENT && length < G_ASCII_DTOSTR_BUF_SIZE &&
               !memchr(text, '\0', length)) {
        self->key_at =
            g_string_append_c(g_string_append_len(self->fields.numbers, text, (gssize)length), '\0')
                ->len;
    }
    self->next = UNUSED;
    return self->has_token = TRUE;
}

static int on_string(void *data, const unsigned char *text, size_t length)
{
    return on_number(data, (const char *)text, length);
}

static int on_boolean(void *data, int value)
{
    Parser *self = data;
    self->fields.is_open |= self->next == OPEN_MARK && value;
    self->next = UNUSED;
    return self->has_token = TRUE;
}

static int on_null(void *data)
{
    return on_boolean(data, FALSE);
}

static int go_in(Parser *self)
{
    self->has_token = TRUE;
    self->next = UNUSED;
    return ++self->depth <= MAX_NESTING ||
           prof_set_invalid_data(self->error, _("its JSON is nested more than %d deep"),
                                 MAX_NESTING);
}

static int on_object(void *data)
{
    Parser *self = data;
    if (self->depth + 1 == self->event_depth) {
        for (int i = 0; i < PROF_FIELD_COUNT; i++)
            self->fields.texts[i]->str[self->fields.texts[i]->len = 0] = '\0';
        self->fields.is_open = FALSE;
        self->key_at = 0;
    }
    return go_in(self);
}

static int on_object_end(void *data)
{
    Parser *self = data;
    if (self->depth-- != self->event_depth)
        return TRUE;
    self->fields.numbers->len = self->key_at;
    return self->take(&self->fields, self->data, self->error);
}

static int on_array(void *data)
{
    Parser *self = data;
    if (self->depth == 0 || self->next == EVENTS) {
        self->event_depth = self->depth + 2;
        self->has_events = TRUE;
    }
    self->member = UNUSED;
    return go_in(self);
}

static int on_array_end(void *data)
{
    Parser *self = data;
    if (self->depth-- == self->event_depth - 1)
        self->event_depth = 0;
    return TRUE;
}

static gboolean is_between_events(const Parser *self)
{
    return self->event_depth > 0 && self->depth == self->event_depth - 1;
}

static gboolean fail(yajl_handle json, ProfPiece piece, uint64_t offset, GError **error)
{
    unsigned char *cause =
        yajl_get_error(json, FALSE, (const unsigned char *)piece.bytes, piece.length);
    prof_set_invalid_data(error, _("its JSON is wrong at byte %s: %s"),
                          prof_format_count(offset).text, g_strchomp((char *)cause));
    yajl_free_error(json, cause);
    return FALSE;
}

static gboolean parse_pieces(Parser *self, yajl_handle json, ProfInputFile *file, GError **error)
{
    uint64_t done = 0, last_token = 0;
    for (ProfPiece piece; prof_input_file_next(file, &piece, error);) {
        if (piece.length == 0)
            return TRUE;
        self->has_token = FALSE;
        yajl_status status = yajl_parse(json, (const unsigned char *)piece.bytes, piece.length);
        size_t used = yajl_get_bytes_consumed(json);
        /* Writers that put a comma after each event leave one before the closing bracket. */
        if (status == yajl_status_error && is_between_events(self) && used > 0 &&
            used <= piece.length && piece.bytes[used - 1] == ']') {
            self->depth = 0;
            return TRUE;
        }
        if (status != yajl_status_ok)
            return status == yajl_status_error && fail(json, piece, done + used, error);
        done += piece.length;
        last_token = self->has_token ? done : last_token;
        if (done - last_token > MAX_TOKEN_MIB << 20)
            return prof_set_invalid_data(error, _("it has a text of more than %d MiB"),
                                         MAX_TOKEN_MIB);
    }
    return FALSE;
}

gboolean prof_trace_parse(ProfInputFile *file, ProfTraceFieldsFunc take, gpointer data,
                          GPtrArray *notices, GError **error)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_object_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_array_end};
    Parser self = {.fields.numbers = g_string_new(NULL),
                   .take = take,
                   .data = data,
                   .error = error,
                   .next = UNUSED,
                   .member = UNUSED};
    for (int i = 0; i < PROF_FIELD_COUNT; i++)
        self.fields.texts[i] = g_string_new(NULL);
    yajl_handle json = prof_abort_if_null(yajl_alloc(&callbacks, NULL, &self));
    yajl_config(json, yajl_dont_validate_strings, 1);
    gboolean ok = parse_pieces(&self, json, file, error);
    yajl_free(json);
    for (int i = 0; i < PROF_FIELD_COUNT; i++)
        g_string_free(self.fields.texts[i], TRUE);
    g_string_free(self.fields.numbers, TRUE);
    if (ok && !self.has_events)
        return self.other_format
                   ? prof_set_invalid_data(
                         error, _("it seems to be a profile of %s, which libprof does not read"),
                         self.other_format)
                   : prof_set_invalid_data(
                         error, _("it is JSON, but no Chrome trace: it has no “traceEvents”"));
    /* A bare array needs no closing bracket. */
    if (ok && (prof_input_file_is_cut_short(file) ||
               (self.depth > 0 && !(self.depth == 1 && is_between_events(&self)))))
        g_ptr_array_add(notices, g_strdup(_("it is cut short, and is read up to there")));
    return ok;
}

#include "core/launch/output-log.h"

#define MAX_LINE_BYTES 2000
#define ESC '\033'

typedef enum {
    IN_TEXT,
    IN_ESCAPE,
    IN_CONTROL_SEQUENCE, /* ESC [, up to a letter or the like */
    IN_CONTROL_STRING,   /* ESC ], up to BEL or ESC \ */
} ParserState;

struct ProfOutputLog {
    GString *lines, *last_line;
    GMutex mutex;
    gboolean has_news, has_gap;
    gboolean restarts_line;
    ParserState state;
};

ProfOutputLog *prof_output_log_new(void)
{
    ProfOutputLog *log = g_atomic_rc_box_new0(ProfOutputLog);
    g_mutex_init(&log->mutex);
    log->lines = g_string_new(NULL);
    log->last_line = g_string_new(NULL);
    return log;
}

ProfOutputLog *prof_output_log_ref(ProfOutputLog *log)
{
    return g_atomic_rc_box_acquire(log);
}

static void log_clear(gpointer data)
{
    ProfOutputLog *log = data;
    g_string_free(log->lines, TRUE);
    g_string_free(log->last_line, TRUE);
    g_mutex_clear(&log->mutex);
}

void prof_output_log_unref(ProfOutputLog *log)
{
    g_atomic_rc_box_release_full(log, log_clear);
}

static void end_line(ProfOutputLog *log)
{
    g_string_append_len(log->lines, log->last_line->str, (gssize)log->last_line->len);
    g_string_append_c(log->lines, '\n');
    g_string_truncate(log->last_line, 0);
    if (log->lines->len > 2 * PROF_OUTPUT_KEPT) {
        const char *cut = strchr(log->lines->str + log->lines->len - PROF_OUTPUT_KEPT, '\n');
        g_string_erase(log->lines, 0, cut + 1 - log->lines->str);
        log->has_gap = TRUE;
    }
}

static void add_text(ProfOutputLog *log, char byte)
{
    if (log->restarts_line)
        g_string_truncate(log->last_line, 0);
    log->restarts_line = FALSE;
    gboolean continues_character = (byte & 0xC0) == 0x80;
    if (log->last_line->len >= MAX_LINE_BYTES + (continues_character ? 3 : 0))
        end_line(log);
    g_string_append_c(log->last_line, byte);
}

static ParserState after_escape(char byte)
{
    if (byte == '[' || byte == ']')
        return byte == '[' ? IN_CONTROL_SEQUENCE : IN_CONTROL_STRING;
    return byte >= ' ' && byte <= '/' ? IN_ESCAPE : IN_TEXT;
}

static ParserState parse_byte(ProfOutputLog *log, char byte)
{
    /* A line break also ends a sequence, so that a stray escape cannot swallow the rest. */
    if (byte == '\n') {
        end_line(log);
        return IN_TEXT;
    }
    if (byte == ESC || log->state == IN_ESCAPE)
        return byte == ESC ? IN_ESCAPE : after_escape(byte);
    if (log->state == IN_CONTROL_SEQUENCE)
        return byte >= '@' && byte <= '~' ? IN_TEXT : log->state;
    if (log->state == IN_CONTROL_STRING)
        return byte == '\a' ? IN_TEXT : log->state;

    if (byte == '\r')
        log->restarts_line = TRUE;
    else if (byte == '\t' || !g_ascii_iscntrl(byte))
        add_text(log, byte);
    return IN_TEXT;
}

void prof_output_log_append(ProfOutputLog *log, const char *bytes, size_t length)
{
    g_mutex_lock(&log->mutex);
    for (size_t i = 0; i < length; i++)
        log->state = parse_byte(log, bytes[i]);
    log->has_news = TRUE;
    g_mutex_unlock(&log->mutex);
}

gboolean prof_output_log_steal_update(ProfOutputLog *log, ProfOutputUpdate *news)
{
    g_mutex_lock(&log->mutex);
    gboolean has_news = log->has_news;
    *news = (ProfOutputUpdate){g_utf8_make_valid(log->lines->str, -1),
                               g_utf8_make_valid(log->last_line->str, -1), log->has_gap};
    log->has_news = log->has_gap = FALSE;
    g_string_truncate(log->lines, 0);
    g_mutex_unlock(&log->mutex);
    return has_news;
}

void prof_output_update_clear(ProfOutputUpdate *news)
{
    g_free(news->lines);
    g_free(news->last_line);
}

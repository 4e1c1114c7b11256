#include "core/output-log.h"

#define LONGEST_LINE 2000
#define MOST_KEPT (128 << 10)
#define ESC '\033'

typedef enum {
    IN_TEXT,
    IN_ESCAPE,
    IN_CONTROL_SEQUENCE, /* ESC [, up to a letter or the like */
    IN_CONTROL_STRING,   /* ESC ], up to BEL or ESC \ */
} State;

struct ProfOutputLog {
    GString *lines, *last_line;
    gboolean has_gap;
    gboolean starts_again;
    State state;
};

ProfOutputLog *prof_output_log_new(void)
{
    ProfOutputLog *log = g_new0(ProfOutputLog, 1);
    log->lines = g_string_new(NULL);
    log->last_line = g_string_new(NULL);
    return log;
}

void prof_output_log_free(ProfOutputLog *log)
{
    g_string_free(log->lines, TRUE);
    g_string_free(log->last_line, TRUE);
    g_free(log);
}

static void end_line(ProfOutputLog *log)
{
    g_string_append_len(log->lines, log->last_line->str, (gssize)log->last_line->len);
    g_string_append_c(log->lines, '\n');
    g_string_truncate(log->last_line, 0);
    if (log->lines->len > 2 * MOST_KEPT) {
        const char *cut = strchr(log->lines->str + log->lines->len - MOST_KEPT, '\n');
        g_string_erase(log->lines, 0, cut + 1 - log->lines->str);
        log->has_gap = TRUE;
    }
}

static void add_text(ProfOutputLog *log, char byte)
{
    if (log->starts_again)
        g_string_truncate(log->last_line, 0);
    log->starts_again = FALSE;
    gboolean continues_character = (byte & 0xC0) == 0x80;
    if (log->last_line->len >= LONGEST_LINE + (continues_character ? 3 : 0))
        end_line(log);
    g_string_append_c(log->last_line, byte);
}

static State after_escape(char byte)
{
    if (byte == '[' || byte == ']')
        return byte == '[' ? IN_CONTROL_SEQUENCE : IN_CONTROL_STRING;
    return byte >= ' ' && byte <= '/' ? IN_ESCAPE : IN_TEXT;
}

static State take_byte(ProfOutputLog *log, char byte)
{
    /* Also ends a sequence, so that a stray escape cannot swallow the rest. */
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
        log->starts_again = TRUE;
    else if (byte == '\t' || !g_ascii_iscntrl(byte))
        add_text(log, byte);
    return IN_TEXT;
}

void prof_output_log_append(ProfOutputLog *log, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        log->state = take_byte(log, bytes[i]);
}

char *prof_output_log_take_lines(ProfOutputLog *log, gboolean *has_gap)
{
    char *lines = g_utf8_make_valid(log->lines->str, -1);
    *has_gap = log->has_gap;
    log->has_gap = FALSE;
    g_string_truncate(log->lines, 0);
    return lines;
}

char *prof_output_log_dup_last_line(const ProfOutputLog *log)
{
    return g_utf8_make_valid(log->last_line->str, -1);
}

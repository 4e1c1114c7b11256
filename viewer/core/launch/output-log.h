/* Turns what a program writes for a terminal into plain lines, in bounded memory.
 * Any thread may use it. */
#pragma once

#include <glib.h>

#define PROF_OUTPUT_KEPT 128000 /* bytes, at least */

typedef struct ProfOutputLog ProfOutputLog;

ProfOutputLog *prof_output_log_new(void);
ProfOutputLog *prof_output_log_ref(ProfOutputLog *log);
void prof_output_log_unref(ProfOutputLog *log);

/* Escape sequences are dropped, and a carriage return starts its line again. */
void prof_output_log_append(ProfOutputLog *log, const char *bytes, size_t length);

typedef struct {
    char *lines;      /* the whole ones since the last time */
    char *last_line;  /* which is still being written */
    gboolean has_gap; /* some were dropped before these */
} ProfOutputNews;

/* False if nothing has been written since the last time. */
gboolean prof_output_log_take_news(ProfOutputLog *log, ProfOutputNews *news);

void prof_output_news_clear(ProfOutputNews *news);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProfOutputNews, prof_output_news_clear)

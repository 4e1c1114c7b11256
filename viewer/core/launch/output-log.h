/* Turns what a program writes for a terminal into plain lines, in bounded memory.
 * Any thread may use it. */
#pragma once

#include <glib.h>

#define PROF_OUTPUT_KEPT 128000 /* at least this many of the newest unread bytes are kept */

typedef struct ProfOutputLog ProfOutputLog;

ProfOutputLog *prof_output_log_new(void);
ProfOutputLog *prof_output_log_ref(ProfOutputLog *log);
void prof_output_log_unref(ProfOutputLog *log);

/* Escape sequences are dropped, and a carriage return starts its line again. */
void prof_output_log_append(ProfOutputLog *log, const char *bytes, size_t length);

typedef struct {
    char *lines;      /* the complete lines since the log was last read */
    char *last_line;  /* the line that is still being written */
    gboolean has_gap; /* lines were dropped before these */
} ProfOutputUpdate;

/* Moves the unread output into `news` (transfer full), which is filled in either way. Returns FALSE
 * if nothing has been written since the last call. */
gboolean prof_output_log_steal_update(ProfOutputLog *log, ProfOutputUpdate *news);

void prof_output_update_clear(ProfOutputUpdate *news);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProfOutputUpdate, prof_output_update_clear)

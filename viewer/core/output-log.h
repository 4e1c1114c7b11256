/* Turns what a program writes for a terminal into plain lines, in bounded memory. */
#pragma once

#include <glib.h>

typedef struct ProfOutputLog ProfOutputLog;

ProfOutputLog *prof_output_log_new(void);
void prof_output_log_free(ProfOutputLog *log);

/* Escape sequences are dropped, and a carriage return starts its line again. */
void prof_output_log_append(ProfOutputLog *log, const char *bytes, size_t length);

/* The whole lines since the last call. `*has_gap` says that some were dropped before them. */
char *prof_output_log_take_lines(ProfOutputLog *log, gboolean *has_gap);

/* The line that is still being written. */
char *prof_output_log_dup_last_line(const ProfOutputLog *log);

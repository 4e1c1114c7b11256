/* One line on stderr, without stdio's locks. Control characters in it become '?'. It is left
 * out if stderr is full, or has changed. */
#pragma once

#include <stdbool.h>

/* Or a terminal. Otherwise a daemon may have its data, or a socket, under that number. */
bool prof_stderr_is_as_at_start(void);

void prof_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For trouble with the surroundings: one line for each errno value, forked children included. */
void prof_warn_once(int cause, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* strerror() translates, which takes locks that the host may hold. */
const char *prof_error_text(int error);

/* Warnings: each is one line on stderr, written without stdio's locks. Control characters in it
 * become '?'. It is left out if stderr is full, or has changed. */
#pragma once

#include <stdbool.h>

/* Whether stderr is the file that the process started with, or a terminal. Otherwise a daemon may
 * have its data, or a socket, under that descriptor. */
bool prof_stderr_is_as_at_start(void);

void prof_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For failures of the system: one line for each `cause`, an errno value, forked children
 * included. */
void prof_warn_once(int cause, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* In place of strerror(), which translates and so takes locks that the host may hold. Returns
 * (transfer none). */
const char *prof_error_text(int error);

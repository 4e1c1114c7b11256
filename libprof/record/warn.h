/* One line on stderr, without stdio's locks. Control characters in it become '?'. */
#pragma once

void prof_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For trouble with the surroundings: one line for each errno value, forked children included. */
void prof_warn_once(int cause, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* strerror() translates, which takes locks that the host may hold. */
const char *prof_error_text(int error);

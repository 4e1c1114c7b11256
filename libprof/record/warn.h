#pragma once

/* Prints one line on stderr, without stdio's locks. Control characters in it become '?'. */
void prof_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

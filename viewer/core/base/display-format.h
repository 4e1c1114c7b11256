/* Formats users' texts, counts and times for display, in the user's locale. */
#pragma once

#include "snapshot/text/units.h"

#include <stdint.h>

/* Returns (transfer full) a user's text with its control characters spelled out. */
char *prof_dup_printable(const char *text);

/* The same, without its middle if it is wider than `width` columns. */
char *prof_dup_shortened(const char *text, size_t width);

/* A time from the program's start, such as "1:05.250", with `decimals` decimal places. */
ProfShortText prof_format_timestamp(int64_t ns, int decimals);

/* With the locale's digit groups. */
ProfShortText prof_format_count(uint64_t count);

/* Such as "42 s", "12 min 5 s" or "3 d 4 h". */
ProfShortText prof_format_elapsed(uint64_t ns);

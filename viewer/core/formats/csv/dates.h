/* Dates as spreadsheets rewrite them. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* In ns since 1970, taking it as UTC unless it is ISO 8601 with an offset. 0 if it is no date,
 * names another zone, or has a day and a month that could be each other's. */
uint64_t prof_date_parse(const char *text);

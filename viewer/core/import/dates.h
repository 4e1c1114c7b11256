/* Dates as spreadsheets rewrite them. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* In ns since 1970, taking it as UTC unless it says otherwise. 0 if it is no date, or if its day
 * and month could be each other's. */
uint64_t prof_date_parse(const char *text);

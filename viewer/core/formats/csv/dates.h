/* Parses the dates of a CSV file, in the forms into which spreadsheets rewrite them. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Returns ns since 1970. The text is read as UTC unless it is ISO 8601 with an offset. Returns 0 if
 * it is no date, names another time zone, or has a day and a month that could be swapped. */
uint64_t prof_date_parse(const char *text);

/* The same for ISO 8601 with nine decimals. Any other text gives 0: a spreadsheet that rewrote it
 * has also rounded it. */
uint64_t prof_date_parse_to_the_ns(const char *text);

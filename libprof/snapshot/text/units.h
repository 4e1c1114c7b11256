/* Writes durations, sizes and other numbers for people to read. */
#pragma once

#include <stddef.h>

/* Returned by value, so that a call can be an argument. */
typedef struct {
    char text[48];
} ProfShortText;

typedef enum {
    PROF_SCALE_TIME,
    PROF_SCALE_BYTES,
    PROF_SCALE_PLAIN,
} ProfScale;

/* The scale for a metric whose unit is `unit`. */
ProfScale prof_scale_of(const char *unit);

/* Returns the multiple that suits an amount, such as "µs", "kB", "M" or "". `*size` gets its size
 * in the base unit. */
const char *prof_scale_multiple(ProfScale scale, double amount, double *size);

/* Three significant digits and a unit, such as "52.3 µs". The locale gives the decimal mark. */
ProfShortText prof_format_duration(double ns);

/* Three significant digits and a unit, in powers of 1,000 to agree with GB/s: "4.19 MB". */
ProfShortText prof_format_bytes(double bytes);

/* Any finite number, to three significant digits or more: "-0.25", "1234", "12.35 M", "1.5e-09". */
ProfShortText prof_format_number(double value);

/* Formats a duration, bytes or a number, according to `scale`. A plain amount comes without its
 * unit, which is the user's text. */
ProfShortText prof_format_amount(double amount, ProfScale scale);

/* 0.5 is "+50.0%", 11 is "×12", 4479 is "×4480", and -0.9995 is "÷2000". */
ProfShortText prof_format_change(double change);

/* Puts "≈" before a figure. */
ProfShortText prof_format_estimate(ProfShortText figure);

/* The number alone, so that a column of them compares at a glance. */
ProfShortText prof_format_throughput(double gb_per_s);

/* Gives a number that has exactly three decimals a fourth. Where the decimal mark is the other one,
 * a spreadsheet would read 1.234 as 1234 without a word. */
void prof_avoid_three_decimals(char *number, size_t size);

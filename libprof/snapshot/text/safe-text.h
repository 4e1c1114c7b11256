/* Keeps users' text harmless in terminals, files and spreadsheets. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Copies at most `length` bytes, up to a NUL, and terminates the copy. A byte that is not UTF-8
 * becomes \xNN, so that different names stay different. */
void prof_text_copy_valid(char *to, size_t size, const char *from, size_t length);

/* Writes valid UTF-8 with its control characters spelled out, so that it cannot steer a terminal
 * or break a line. */
void prof_text_write_printable(FILE *out, const char *text);

/* How many columns of a terminal that takes. */
size_t prof_text_width(const char *text);

/* Like prof_text_write_printable(), with "…" for the middle if the text is wider than `width`. */
void prof_text_write_shortened(FILE *out, const char *text, size_t width);

/* Whether a spreadsheet would run `text` as a formula. A leading ' prevents that. */
bool prof_text_is_formula(const char *text);

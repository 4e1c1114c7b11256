/* Numbers as spreadsheets write them: with either decimal mark, digit groups or an exponent. */
#pragma once

#include <gio/gio.h>

/* "1,234" can be read in two ways. The rest of a file's numbers usually settle which is meant. */
typedef struct {
    gboolean has_point, has_comma; /* as the decimal mark */
} ProfNumberStyle;

void prof_number_style_learn(ProfNumberStyle *style, const char *text, gboolean is_whole);

typedef struct {
    long double value;
    gboolean is_rounded; /* a whole number that was cut down to a few digits and an exponent */
} ProfNumber;

/* An empty text is 0. A whole number is never negative. */
gboolean prof_number_parse(const ProfNumberStyle *style, const char *text, gboolean is_whole,
                           ProfNumber *number, GError **error);

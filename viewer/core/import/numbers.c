#include "core/import/numbers.h"

#include <glib/gi18n.h>
#include <math.h>

#define DIGITS "0123456789"
#define LONGEST 400

typedef struct {
    char text[LONGEST]; /* without spaces and apostrophes, which can only be digit groups */
    char decimal_mark;  /* as its own shape shows; or 0 */
    gboolean is_ambiguous;
} Shape;

static gboolean is_grouped_by(const char *digits, size_t length, char mark)
{
    size_t lead = strspn(digits, DIGITS);
    if (lead == 0 || lead > 3 || *digits == '0')
        return FALSE;
    /* India groups all but the last three in twos. */
    for (size_t at = lead, size; at < length; at += size + 1) {
        size = strspn(digits + at + 1, DIGITS);
        if (digits[at] != mark || (size != 3 && (size != 2 || at + size + 1 == length)))
            return FALSE;
    }
    return TRUE;
}

static char other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}

static gboolean read_shape(Shape *shape, const char *text, gboolean is_whole)
{
    size_t length = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        if (g_unichar_isspace(c) || c == '\'' || c == 0x2019)
            continue;
        if (length == LONGEST - 1 || (c > 127 && c != 0x2212))
            return FALSE;
        shape->text[length++] = (char)(c > 127 ? '-' : c);
    }
    shape->text[length] = '\0';
    const char *digits = shape->text + (*shape->text == '-' || *shape->text == '+'), *last = NULL;
    size_t size = strspn(digits, DIGITS ".,"), marks = 0;
    for (const char *c = digits; c < digits + size; c++) {
        last = g_ascii_isdigit(*c) ? last : c;
        marks += last == c;
    }
    gboolean may_be_groups = last && !digits[size] && is_grouped_by(digits, size, *last);
    shape->is_ambiguous = may_be_groups && marks == 1 && !is_whole;
    shape->decimal_mark = '\0';
    if (last && !shape->is_ambiguous)
        shape->decimal_mark = (char)(may_be_groups ? other_mark(*last) : *last);
    return marks <= 1 || may_be_groups ||
           is_grouped_by(digits, (size_t)(last - digits), other_mark(*last));
}

void prof_number_style_learn(ProfNumberStyle *style, const char *text, gboolean is_whole)
{
    Shape shape = {0};
    if (read_shape(&shape, text, is_whole)) {
        style->has_point |= shape.decimal_mark == '.';
        style->has_comma |= shape.decimal_mark == ',';
    }
}

/* By hand, since GLib has no long double, and a double would round a total past 104 days. */
static gboolean convert(const Shape *shape, ProfNumber *number)
{
    const char *c = shape->text + (*shape->text == '-' || *shape->text == '+');
    long double digits = 0;
    gint64 power = 0, exponent = 0;
    gboolean has_digit = FALSE, is_fraction = FALSE;
    for (; *c && strchr(DIGITS ".,", *c); c++) {
        is_fraction |= *c == shape->decimal_mark;
        if (g_ascii_isdigit(*c)) {
            digits = digits * 10 + (*c - '0');
            power -= is_fraction;
            has_digit = TRUE;
        }
    }
    if (*c && (g_ascii_tolower(*c) != 'e' ||
               !g_ascii_string_to_signed(c + 1, 10, -LONGEST, LONGEST, &exponent, NULL)))
        return FALSE;
    power += exponent;
    long double scale = powl(10, (long double)ABS(power));
    number->value = (power < 0 ? digits / scale : digits * scale) * (*shape->text == '-' ? -1 : 1);
    number->is_rounded = power > 0;
    return (has_digit || !*shape->text) && fabsl(number->value) <= G_MAXDOUBLE;
}

gboolean prof_number_parse(const ProfNumberStyle *style, const char *text, gboolean is_whole,
                           ProfNumber *number, GError **error)
{
    Shape shape = {0};
    gboolean is_number = read_shape(&shape, text, is_whole);
    if (is_number && shape.is_ambiguous && style->has_point == style->has_comma) {
        g_set_error(
            error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
            _("“%s” could have a decimal mark or a digit group. Save it with commas between "
              "cells, decimal points and no digit groups"),
            text);
        return FALSE;
    }
    if (is_number && shape.is_ambiguous)
        shape.decimal_mark = style->has_point ? '.' : ',';
    is_number = is_number && convert(&shape, number);
    if (is_number && (!is_whole || (number->value >= 0 && number->value == floorl(number->value))))
        return TRUE;
    g_autofree char *start = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), 40));
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                is_number ? _("“%s” is not a whole number of 0 or more")
                          : _("“%s” is not a number"),
                start);
    return FALSE;
}

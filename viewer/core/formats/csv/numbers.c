#include "core/formats/csv/numbers.h"

#include "core/base/input-errors.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdint.h>

#define DIGITS "0123456789"
#define MAX_LENGTH 400

typedef struct {
    char text[MAX_LENGTH]; /* without spaces and apostrophes, which can only be digit groups */
    char decimal_mark;     /* if this text alone shows which it is; else 0 */
    gboolean is_ambiguous; /* its one mark could be a decimal mark or a digit group */
} NumberText;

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

static gboolean scan_number(NumberText *cleaned, const char *text, gboolean is_whole)
{
    size_t length = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        if (g_unichar_isspace(c) || c == '\'' || c == 0x2019)
            continue;
        if (length == MAX_LENGTH - 1 || (c > 127 && c != 0x2212))
            return FALSE;
        cleaned->text[length++] = (char)(c > 127 ? '-' : c);
    }
    cleaned->text[length] = '\0';
    const char *digits = cleaned->text + (*cleaned->text == '-' || *cleaned->text == '+'),
               *last = NULL;
    size_t size = strspn(digits, DIGITS ".,"), marks = 0;
    for (const char *c = digits; c < digits + size; c++) {
        last = g_ascii_isdigit(*c) ? last : c;
        marks += last == c;
    }
    gboolean may_be_groups = last && !digits[size] && is_grouped_by(digits, size, *last);
    cleaned->is_ambiguous =
        may_be_groups && marks == 1 && (!is_whole || g_str_equal(last + 1, "000"));
    cleaned->decimal_mark = '\0';
    if (last && !cleaned->is_ambiguous)
        cleaned->decimal_mark = (char)(may_be_groups ? other_mark(*last) : *last);
    return marks <= 1 || may_be_groups ||
           is_grouped_by(digits, (size_t)(last - digits), other_mark(*last));
}

void prof_number_style_learn(ProfNumberStyle *style, const char *text, ProfNumberType type)
{
    NumberText cleaned = {0};
    if (strpbrk(text, ".,") && scan_number(&cleaned, text, type == PROF_NUMBER_WHOLE)) {
        style->has_point |= cleaned.decimal_mark == '.';
        style->has_comma |= cleaned.decimal_mark == ',';
    }
}

/* Bare digits and an exponent read the same in every locale. */
static gboolean convert(const NumberText *cleaned, ProfNumberType type, ProfNumber *number)
{
    char plain[MAX_LENGTH + 16] = {*cleaned->text == '-' ? '-' : '+'}, *end = plain + 1;
    const char *c = cleaned->text + (*cleaned->text == '-' || *cleaned->text == '+');
    gint64 power = 0, exponent = 0;
    for (gboolean is_fraction = FALSE; *c && strchr(DIGITS ".,", *c); c++) {
        is_fraction |= *c == cleaned->decimal_mark;
        if (g_ascii_isdigit(*c)) {
            *end++ = *c;
            power -= is_fraction;
        }
    }
    if (end == plain + 1 ||
        (*c && (g_ascii_tolower(*c) != 'e' ||
                !g_ascii_string_to_signed(c + 1, 10, -MAX_LENGTH, MAX_LENGTH, &exponent, NULL))))
        return FALSE;
    g_snprintf(end, 16, "e%d", (int)(power + exponent));
    number->value = type == PROF_NUMBER_DOUBLE ? strtod(plain, NULL) : strtold(plain, NULL);
    number->step = powl(10, (long double)(power + exponent));
    return fabsl(number->value) <= G_MAXDOUBLE;
}

/* The fast path, for numbers as libprof writes them, which are nearly all that is ever read. */
static gboolean read_plain(const char *text, gboolean may_have_point, ProfNumber *number)
{
    uint64_t digits = 0, scale = 0;
    const char *c = text;
    for (; c < text + 19 && (g_ascii_isdigit(*c) || (*c == '.' && may_have_point && !scale)); c++) {
        scale = *c == '.' ? 1 : scale * 10;
        digits = *c == '.' ? digits : digits * 10 + (uint64_t)(*c - '0');
    }
    *number = (ProfNumber){*text ? (long double)digits : NAN, 1};
    if (scale > 1)
        *number = (ProfNumber){number->value / scale, 1.0L / scale};
    return !*c && scale != 1;
}

gboolean prof_number_parse(ProfNumberStyle *style, const char *text, ProfNumberType type,
                           ProfNumber *number, GError **error)
{
    gboolean is_whole = type == PROF_NUMBER_WHOLE;
    if (type != PROF_NUMBER_DOUBLE &&
        read_plain(text, !is_whole && style->has_point && !style->has_comma, number))
        return TRUE;

    prof_number_style_learn(style, text, type);
    NumberText cleaned = {0};
    gboolean is_number = scan_number(&cleaned, text, is_whole);
    if (is_number && !*cleaned.text) {
        *number = (ProfNumber){NAN, 1};
        return TRUE;
    }
    if (is_number && cleaned.is_ambiguous && style->has_point != style->has_comma)
        cleaned.decimal_mark = style->has_point ? '.' : ',';
    else if (is_number && cleaned.is_ambiguous && (!is_whole || style->has_point))
        return prof_set_invalid_data(
            error,
            _("“%s” could have a decimal mark or a digit group. Save it with commas "
              "between cells, decimal points and no digit groups"),
            text);
    is_number = is_number && convert(&cleaned, type, number);
    if (is_number && (!is_whole || (number->value >= 0 && number->value == floorl(number->value))))
        return TRUE;
    g_autofree char *start = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), 40));
    return prof_set_invalid_data(
        error, is_number ? _("“%s” is not a whole number of 0 or more") : _("“%s” is not a number"),
        start);
}

#include "snapshot/text/units.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

ProfScale prof_scale_of(const char *unit)
{
    if (strcmp(unit, "ns") == 0)
        return PROF_SCALE_TIME;
    return strcmp(unit, "B") == 0 ? PROF_SCALE_BYTES : PROF_SCALE_PLAIN;
}

const char *prof_scale_multiple(ProfScale scale, double amount, double *size)
{
    static const char *const multiples[][8] = {
        [PROF_SCALE_TIME] = {"ns", "µs", "ms", "s"},
        [PROF_SCALE_BYTES] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"},
        [PROF_SCALE_PLAIN] = {"", "k", "M", "G", "T", "P", "E"},
    };
    const char *const *multiple = multiples[scale];
    for (*size = 1; multiple[1] && amount >= 999.5 * *size; multiple++)
        *size *= 1000;
    return *multiple;
}

static ProfShortText three_digits(double amount, ProfScale scale)
{
    double size;
    const char *multiple = prof_scale_multiple(scale, amount, &size);
    double value = amount / size;
    int decimals = size == 1 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    ProfShortText label;
    snprintf(label.text, sizeof label.text, "%.*f %s", decimals, value, multiple);
    return label;
}

ProfShortText prof_format_duration(double ns)
{
    return three_digits(ns, PROF_SCALE_TIME);
}

ProfShortText prof_format_bytes(double bytes)
{
    return three_digits(bytes, PROF_SCALE_BYTES);
}

ProfShortText prof_format_number(double value)
{
    double magnitude = fabs(value), size;
    const char *multiple = prof_scale_multiple(PROF_SCALE_PLAIN, magnitude, &size);
    ProfShortText label;
    if (magnitude < 9999.5 || magnitude >= 1e21)
        snprintf(label.text, sizeof label.text, "%.*g", magnitude < 0.1 ? 3 : 4, value);
    else if (magnitude < 999999.5)
        snprintf(label.text, sizeof label.text, "%.0f", value);
    else
        snprintf(label.text, sizeof label.text, "%.4g %s", value / size, multiple);
    return label;
}

ProfShortText prof_format_amount(double amount, ProfScale scale)
{
    return scale == PROF_SCALE_PLAIN ? prof_format_number(amount) : three_digits(amount, scale);
}

static ProfShortText format_factor(const char *sign, double factor)
{
    const double largest = 999e18;
    double size;
    const char *multiple = prof_scale_multiple(PROF_SCALE_PLAIN, factor, &size);
    ProfShortText label;
    if (factor >= 999.5 && factor < 99999.5)
        snprintf(label.text, sizeof label.text, "%s%.0f", sign, factor);
    else
        snprintf(label.text, sizeof label.text, "%s%s%.3g%s%s", factor > largest ? ">" : "", sign,
                 fmin(factor, largest) / size, *multiple ? " " : "", multiple);
    return label;
}

ProfShortText prof_format_change(double change)
{
    ProfShortText label = {"0%"};
    if (change >= 9)
        label = format_factor("×", 1 + change);
    else if (change > -1 && change <= -0.999)
        label = format_factor("÷", 1 / (1 + change));
    else if (fabs(change) >= 0.0005)
        snprintf(label.text, sizeof label.text, "%+.*f%%", fabs(change) < 0.9995, 100 * change);
    return label;
}

ProfShortText prof_format_estimate(ProfShortText figure)
{
    ProfShortText marked;
    snprintf(marked.text, sizeof marked.text, "≈%.40s", figure.text);
    return marked;
}

ProfShortText prof_format_throughput(double gb_per_s)
{
    int decimals = gb_per_s >= 99.95 ? 0 : gb_per_s >= 9.995 ? 1 : gb_per_s >= 0.9995 ? 2 : 3;
    ProfShortText label;
    snprintf(label.text, sizeof label.text, "%s%.*f", gb_per_s < 0.001 ? "<" : "", decimals,
             gb_per_s < 0.001 ? 0.001 : gb_per_s);
    return label;
}

void prof_avoid_three_decimals(char *number, size_t size)
{
    char *mark = strpbrk(number, ".,");
    if (!mark || strspn(mark + 1, "0123456789") != 3 || strlen(number) + 1 >= size)
        return;
    char *end = mark + 4;
    memmove(end + 1, end, strlen(end) + 1);
    *end = '0';
}

#include "core/formats/csv/dates.h"

#include "segment/ticks.h"

#include <math.h>

#define SECONDS_PER_DAY 86400
#define SPREADSHEET_DAY_OF_1970 25569
#define NS_DIGITS 9

typedef struct {
    int numbers[6];
    guint count;
    int named_month; /* or 0 */
    gboolean is_morning, is_afternoon;
} DateParts;

static DateParts split_date(const char *text)
{
    static const char *const months[] = {"jan", "feb", "mar", "apr", "may", "jun",
                                         "jul", "aug", "sep", "oct", "nov", "dec"};
    DateParts parts = {0};
    g_auto(GStrv) words = g_regex_split_simple("[^0-9A-Za-z]+|(?<=[0-9])T", text, 0, 0);
    for (GStrv word = words; *word; word++) {
        if (g_ascii_isdigit(**word) && parts.count < G_N_ELEMENTS(parts.numbers))
            parts.numbers[parts.count++] = (int)MIN(g_ascii_strtoull(*word, NULL, 10), 9999);
        const char *letters = *word + strspn(*word, "0123456789");
        parts.is_morning |= g_ascii_strcasecmp(letters, "am") == 0;
        parts.is_afternoon |= g_ascii_strcasecmp(letters, "pm") == 0;
        for (int i = 0; i < (int)G_N_ELEMENTS(months); i++)
            if (g_ascii_strncasecmp(*word, months[i], 3) == 0)
                parts.named_month = i + 1;
    }
    return parts;
}

static GDateTime *read_free_form(const char *text)
{
    /* Another time zone would have to be guessed at. */
    if (g_regex_match_simple(":\\d\\d\\s*([-+]\\d|(?![AP]M|UTC$|GMT$)[A-Z]{3,5})", text, 0, 0))
        return NULL;
    DateParts parts = split_date(text);
    const int *number = parts.numbers, *time = number + (parts.named_month ? 2 : 3);
    int day = number[0], month = number[1], year = number[2];
    if (parts.named_month) {
        month = parts.named_month;
        day = number[number[0] > 31];
        year = number[number[0] <= 31];
    } else if (day > 31) {
        year = number[0];
        day = number[2];
    } else if (month > 12) {
        month = number[0];
        day = number[1];
    } else if (day <= 12 && day != month && text[strspn(text, " 0123456789")] != '.') {
        return NULL; /* ambiguous: only dots always have the day first */
    }
    if (number + parts.count < time)
        return NULL;
    int hour =
        parts.is_morning || parts.is_afternoon ? time[0] % 12 + 12 * parts.is_afternoon : time[0];
    return g_date_time_new_utc(year < 100 ? 2000 + year : year, month, day, hour, time[1], time[2]);
}

/* A spreadsheet's serial date: a number of days, with the time as its fraction. */
static GDateTime *read_day_number(const char *text)
{
    g_autofree char *number = g_strdelimit(g_strdup(text), ",", '.');
    char *end;
    double days = g_ascii_strtod(number, &end) - SPREADSHEET_DAY_OF_1970;
    return !*end && days > 0 && days < 100000
               ? g_date_time_new_from_unix_utc(llround(days * SECONDS_PER_DAY))
               : NULL;
}

/* Of whole seconds. 0 if `date` is NULL or out of range. */
static uint64_t ns_since_1970(GDateTime *date)
{
    gint64 seconds = date ? g_date_time_to_unix(date) : 0;
    return seconds > 0 && seconds < (gint64)(G_MAXINT64 / PROF_NS_PER_SECOND)
               ? (uint64_t)seconds * PROF_NS_PER_SECOND
               : 0;
}

uint64_t prof_date_parse(const char *text)
{
    if (strlen(text) > 100)
        return 0;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(text, utc);
    date = date ? date : read_day_number(text);
    date = date ? date : read_free_form(text);
    return ns_since_1970(date);
}

uint64_t prof_date_parse_to_the_ns(const char *text)
{
    const char *point = strchr(text, '.');
    char whole[48];
    if (!point || strlen(text) >= sizeof whole || strspn(point + 1, "0123456789") != NS_DIGITS)
        return 0;
    /* GLib would round the decimals to microseconds. */
    g_snprintf(whole, sizeof whole, "%.*s%s", (int)(point - text), text, point + 1 + NS_DIGITS);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(g_strstrip(whole), utc);
    uint64_t ns = ns_since_1970(date);
    return ns ? ns + g_ascii_strtoull(point + 1, NULL, 10) : 0;
}
